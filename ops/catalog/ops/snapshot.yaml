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

  Shot:
    description: One picture, with a field of view of 30 degrees from top to bottom.
    fields:
      picture: {type: path, description: The PNG file to write. None is replaced.}
      eye: {type: vec3, description: "Where the camera stands, in metres with Z up."}
      target: {type: vec3, description: What it looks at.}
      file: {type: path, optional: true, description: "An exchange file to import and draw. Left out, Blender draws the open scene."}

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

  draw:
    hosts: [blender, godot]
    description: >-
      Draw assets with their textures, 360 by 270 pixels, from given viewpoints, so that pictures
      from two applications can be compared. Godot needs a display for it.
    effect: file
    destructive: false
    timeout_secs: 1800
    params:
      shots: {type: list<Shot>, minItems: 1, maxItems: 1000}
    returns:
      errors: {type: list<string>, description: "For each shot, why it has no picture, or an empty string."}
    examples:
      - hosts: [blender]
        given:
          - call: mesh.create_cube
        params: {shots: [{picture: cube.png, eye: [4, -6, 4], target: [0, 0, 0]}]}
        expect: {errors: [""]}
