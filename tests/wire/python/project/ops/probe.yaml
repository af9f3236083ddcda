name: probe
description: Run a test's own code under each effect.
hosts: [blender]

operations:
  read:
    description: Run code that claims to change nothing.
    effect: read
    script: scripts/probe.py
    params:
      code: string

  edit:
    description: Run code that claims to change the document.
    effect: scene
    script: scripts/probe.py
    params:
      code: string

  raw:
    description: Run code that may do anything.
    effect: raw
    script: scripts/probe.py
    params:
      code: string
