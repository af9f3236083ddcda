version: 1
name: protocol-tests
host_settings:
  plain: {language: python}
