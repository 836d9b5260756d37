models:
  - name: int_model_names
    description: >
      What each reported model, platform and provider means: the canonical model, its maker, who bills, the
      region and tier that the spelling implies, and the cache rules.
  - name: int_rates
    description: List prices with prices.csv applied. dim_prices describes the columns.
  - name: int_peak_hours
    description: >
      The UTC hours in which a platform charges its peak rates, up to the day of the latest usage.
