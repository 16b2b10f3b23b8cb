# A prop. Try `loam view boulder.yaml`, or `loam export boulder.yaml --for gltf -o prop`.
loam: 1
mesh: {file: boulder.obj, unwrap: true}   # it has no UVs, so Loam lays it out

layers:
  - name: rock              # a scan would have `material: own` here
    material: materials/Rock
    repeat: 2.5
    tint: [0.9, 0.9, 0.93]

  - name: moss
    material: materials/Grass
    repeat: 0.7
    tint: [0.75, 0.7, 0.6]
    amount: 0.8
    where:
      cavity: {above: p78, fade: p40}   # in its hollows
      slope: {below: 70, fade: 40}

  - name: snow              # --season 1 lays it on top
    material: materials/Snow
    repeat: 3
    where:
      slope: {below: -12, fade: 24, season: 48}
