- name: Install Godot
  if: contains(matrix.trip.install, 'godot')
  working-directory: ${{ runner.temp }}
  env:
    GH_TOKEN: ${{ github.token }}
    VERSION: 4.6.3-stable
  run: |
    # For the report's pictures.
    sudo apt-get update -qq
    sudo apt-get install -y -qq libgl1 libgl1-mesa-dri libxcursor1 libxi6 libxinerama1 libxrandr2 xvfb
    program=Godot_v${VERSION}_linux.x86_64
    gh release download "$VERSION" --repo godotengine/godot --pattern "$program.zip"
    unzip -q "$program.zip"
    echo "DCC_SKILLS_GODOT=$PWD/$program" >> "$GITHUB_ENV"
