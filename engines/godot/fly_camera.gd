extends Camera3D
## Drag to look around, and fly with W, A, S, D, Q and E. The wheel sets the speed.

const KEYS: Dictionary[Key, Vector3] = {
	KEY_W: Vector3.FORWARD,
	KEY_S: Vector3.BACK,
	KEY_A: Vector3.LEFT,
	KEY_D: Vector3.RIGHT,
	KEY_Q: Vector3.DOWN,
	KEY_E: Vector3.UP,
}
const RADIANS_PER_PIXEL: float = 0.004

## Metres a second.
@export var speed: float = 20.0


func _process(delta: float) -> void:
	for key: Key in KEYS:
		if Input.is_physical_key_pressed(key):
			translate(KEYS[key] * speed * delta)


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion and motion.button_mask:
		rotation.y -= motion.relative.x * RADIANS_PER_PIXEL
		rotation.x = clampf(rotation.x - motion.relative.y * RADIANS_PER_PIXEL, -PI / 2, PI / 2)
	var button := event as InputEventMouseButton
	if button and button.pressed and button.button_index == MOUSE_BUTTON_WHEEL_UP:
		speed *= 1.25
	if button and button.pressed and button.button_index == MOUSE_BUTTON_WHEEL_DOWN:
		speed /= 1.25
