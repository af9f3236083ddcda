name: probe
description: Run a test's own code, and show what a body is given.
hosts: [plain, blender]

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

  job:
    description: Run code as a job.
    effect: scene
    execution: async
    script: scripts/probe.py
    params:
      code: string

  echo:
    description: Give back the parameters that arrived.
    effect: read
    script: scripts/probe.py
    params:
      size: {type: vec3, optional: true}
      count: {type: integer, optional: true}
      flag: {type: boolean, optional: true}
      label: {type: string, optional: true}
      file_path: {type: path, optional: true}

  write:
    description: Write a mark in each file.
    effect: file
    script: scripts/probe.py
    params:
      file_path: path
      more: {type: list<path>, optional: true}
