# This version of Blender is built for Python 3.11.
- name: Install Blender
  if: contains(matrix.trip.install, 'blender')
  run: |
    sudo apt-get update -qq
    sudo apt-get install -y -qq libegl1 libgl1 libgl1-mesa-dri libsm6 libxfixes3 libxi6 libxkbcommon0 libxrender1 libxxf86vm1
    python -m pip install bpy==5.0.1
    echo "DCC_SKILLS_BLENDER=$(command -v python)" >> "$GITHUB_ENV"
