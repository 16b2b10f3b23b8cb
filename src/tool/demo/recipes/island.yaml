# Change a number and save while `loam view island.yaml --water 0` is open.
loam: 1
terrain:
  heightmap: island.png
  width: 1024               # metres, west to east
  altitude: [-20, 180]      # metres at black and at white; the sea is at 0
  gullies: 0.6              # ridges and gullies between its samples

layers:
  - name: soil              # the first layer lies everywhere
    material: materials/Soil
    repeat: 2.5             # metres per texture
    tint: [1.25, 1.4, 1.45]

  - name: rock              # each later layer is laid over those before it
    material: materials/Rock
    repeat: 7
    projection: triplanar   # no stretching on cliffs
    tint: [0.72, 0.73, 0.77]
    firmness: 2             # softer layers settle into its cracks
    macro_tint: 0.2         # slow changes of colour, and a larger copy of the
    far_amount: 0.9         # texture, for the view from afar
    where:
      any:                  # steep ground, or ridges
        - slope: {above: 36, fade: 16}
        - cavity: {below: -1.2, fade: 1}

  - name: grass
    material: materials/Grass
    repeat: 2
    tint: [0.9, 0.85, 0.9]
    firmness: 1
    macro_tint: 0.3
    macro_size: 40
    far_amount: 0.4
    where:                  # conditions multiply
      slope: {below: 32, fade: 22, breakup: 12, size: 9}  # noise frays the edge
      altitude: {below: 75, fade: 60}
      curvature: {below: 20, fade: 16}  # sharp knobs stay bare
      flow: {below: 0.62, fade: 0.3}    # streams wash it away

  - name: scree             # stones that have fallen from the rock
    material: materials/Cobbles
    repeat: 4.5
    rotate: true
    tint: [0.8, 0.85, 0.95]
    firmness: 2
    where:
      near: {layer: rock, uphill: true, below: 3, fade: 14}
      slope: {between: [12, 42], fade: 14}
      cavity: {above: 0.2, fade: 1.5}

  - name: sand
    material: materials/Sand
    repeat: 3
    patches: 0.5
    where:
      altitude: {below: 2.6, fade: 1.6, breakup: 0.8, size: 12}
      slope: {below: 25, fade: 12}

  - name: seabed            # stands in for water in flat bakes
    material: materials/Sand
    repeat: 3
    tint: [0.02, 0.27, 0.62]
    offset: [0.5, 0.5]
    softness: 1             # a plain fade, for once
    patches: 0
    where:
      altitude: {below: -4, fade: 8, curve: [[0, 0], [0.1, 0.55], [0.4, 0.88], [1, 1]]}

  - name: path
    material: materials/Cobbles
    repeat: 3.2
    tiling: repeat          # shuffled tiles would cut through stones
    firmness: 3             # laid late, yet its stones stay whole
    patches: 0
    where:
      mask: island_path.png

  - name: snow
    material: materials/Snow
    repeat: 5
    thickness: 4cm          # a lip at its edge
    where:                  # --season 1 brings the snow line down by 60 m
      altitude: {above: 80, fade: 40, breakup: 16, size: 30, season: -60}
      slope: {below: 59, fade: 22}
      curvature: {below: 22, fade: 30}  # it lasts in the gullies

  - name: drifts            # patches of old snow, which reach the hills by --season 0.5
    material: materials/Snow
    repeat: 5
    offset: [0.5, 0.5]
    thickness: 4cm
    patches: 0.4
    amount: 0.45            # thin, so stones and tufts stand clear
    where:
      noise: {above: 0.63, fade: 0.45, size: 5, seed: 22}
      altitude: {above: 69, fade: 4, season: -100}
      slope: {below: 30, fade: 15}

puddles:
  amount: 0.1               # the rain, from 0 to 1
  mask: island_path.png
  where:
    slope: {below: 9, fade: 8}

blend:
  method: settle            # try linear, height or laplacian
  patches: 0.85             # soft weights break up into patches
  patch_size: 12
