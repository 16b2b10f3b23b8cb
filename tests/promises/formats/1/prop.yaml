loam: 1
mesh: prop.obj
layers:
  - {name: rock, material: materials/rock, repeat: 1.5, projection: uv}
  - name: moss
    material: materials/grass
    repeat: 2
    where: {altitude: {above: 40%, fade: 30%}}
