loam: 1
terrain: {heightmap: hills.png, width: 96, altitude: [100, 125], gullies: 0.8}
color_map: {file: splat.png, amount: 0.3}
strokes: ground.strokes.json
layers:
  - {name: rock, material: materials/rock, repeat: 40, firmness: 1, saturation: 0.4}
  - name: snow
    material: "#f4f4ff"
    over: true
    thickness: 4cm
    where: {altitude: {above: 75%, fade: 6}}
  - name: grass
    material: materials/grass
    repeat: 30
    hue: 25
    patches: 0.5
    where:
      any:
        - slope: {below: 20, fade: 20}
        - flow: {above: p90, fade: 10%, joined: true}
  - name: road
    material: "#606060"
    where: {line: {points: [[5, 80], [40, 50], [90, 60]], below: 3, fade: 1}}
  - name: verge
    material: "#c0a060"
    amount: 0.5
    where: {near: {layer: road, between: [1, 8], fade: 2}}
  - name: clearing
    material: "#803030"
    mask: {file: mask.png, region: [60, 10, 30, 24]}
  - {name: unused, material: "#ff00ff", enabled: false}
puddles: {amount: 0.2, size: 12}
blend: {patches: 0.9, patch_size: 40}
