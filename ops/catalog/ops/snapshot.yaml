name: snapshot
description: Hand over all that an asset holds, for `dcc-skills diff` and `verify` to compare.
hosts: [blender, godot, gimp]

types:
  Import:
    description: What became of one file.
    fields:
      snapshot: {type: string, optional: true, description: The path of its snapshot.}
      error: {type: string, optional: true, description: Why it has none.}
      stats: {type: SceneStats, optional: true, description: "Its counts, from a host that would need a second import for them."}

operations:
  of_scene:
    description: >-
      Write the visible objects, with their meshes, materials, skins and clips, or the newest image's
      layers, to a `.dccscene` file. `dcc-skills diff` compares that with an export or a later snapshot.
    effect: file
    idempotent: true
    destructive: true
    timeout_secs: 600
    script: scripts/write.py
    params:
      file_path: {type: path, description: The file to write. It ends in `.dccscene`.}
      overwrite: {type: boolean, default: false, description: Replace the file if it exists.}
    returns:
      file_path: string
    examples:
      - hosts: [blender, godot]
        given:
          - call: mesh.create_cube
        params: {file_path: cube.dccscene}
      - hosts: [gimp]
        given:
          - call: image.create
        params: {file_path: blank.dccscene}

  of_imports:
    description: >-
      Import exchange files as the application's users do, apart from what is open, and write a
      `.dccscene` file of each. One that cannot be imported fails alone.
    effect: file
    destructive: false
    timeout_secs: 1800
    script: scripts/write.py
    params:
      files: {type: list<path>, minItems: 1, maxItems: 1000, description: The files to import.}
      folder: {type: path, description: "Where to write `0.dccscene`, `1.dccscene` and so on. None is replaced."}
    returns:
      imports: {type: list<Import>, description: In the order of `files`.}
    examples:
      - hosts: [blender, godot]
        given:
          - call: mesh.create_cube
          - {call: io.export_file, params: {file_path: cube.glb}}
        params: {files: [cube.glb], folder: snapshots}
      - hosts: [gimp]
        given:
          - call: image.create
          - {call: image.export, params: {file_path: blank.psd}}
        params: {files: [blank.psd], folder: snapshots}
