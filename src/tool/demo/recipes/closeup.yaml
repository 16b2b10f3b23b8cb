# Snow drifting over cobbles, from none at the top to all at the bottom.
loam: 1
canvas: {width: 2.4}      # metres of flat ground

layers:
  - name: cobbles
    material: materials/Cobbles
    repeat: 2.4
    tiling: repeat

  - name: snow
    material: materials/Snow
    repeat: 4
    thickness: 3cm
    tiling: repeat
    where:
      mask: closeup_snow.png
