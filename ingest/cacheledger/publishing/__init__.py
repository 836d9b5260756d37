"""The `publish` step: copy the marts to where readers never meet a build."""
