# The readers of cloud bills apply these three, in the order of `step`. A row with no cloud applies to all.
seeds:
  - name: cacheledger__llm_services
    description: >-
      Which lines of a cloud's bill are for language models, and their platform. A line must match both of a row's
      patterns, in any letter case. A blank pattern matches anything. The cloud `other` is any other provider in a
      FOCUS export.

  - name: cacheledger__sku_words
    description: >-
      What the words of a SKU's name mean. The name is put in lower case, with spaces for its punctuation. Each pattern
      takes its words out of the name, and sets its field unless an earlier row has. A blank pattern gives a default.
    config:
      column_types: {value: varchar}

  - name: cacheledger__sku_models
    description: >-
      How the words that are left become a model's name. Each replacement is made in turn on "service|words", with
      hyphens for spaces.
