version: 1
name: bridge-tests
