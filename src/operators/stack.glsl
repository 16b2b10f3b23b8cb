// Internal: how opacities become weights. Layers are taken from the top down, each from what those
// over it have left. No taps.

LOAM_STRUCT(LoamStack) {
    float left;
    float aside; // what lies outside the group that has been entered
    float taken; // by the last layer
};

LOAM_FN LoamStack loam_stack_begin(float whole) {
    LoamStack stack;
    stack.left = whole;
    stack.aside = loam_splat(0.0f);
    stack.taken = loam_splat(0.0f);
    return stack;
}

LOAM_FN LoamStack loam_stack_lay(LoamStack so_far, float opacity) {
    LoamStack stack = so_far;
    stack.taken = opacity * stack.left;
    stack.left -= stack.taken;
    return stack;
}

// A group is laid as one layer, and its own layers share what it takes.
LOAM_FN LoamStack loam_stack_enter(LoamStack so_far, float opacity) {
    LoamStack stack = loam_stack_lay(so_far, opacity);
    stack.aside = stack.left;
    stack.left = stack.taken;
    return stack;
}

LOAM_FN LoamStack loam_stack_leave(LoamStack so_far) {
    return loam_stack_begin(so_far.left + so_far.aside);
}

// What one of several layers takes that lie side by side. Once their `total` reaches `full` they
// take all: that is 1 for paint, and next to 0 for splat weights.
LOAM_FN float loam_stack_share(LoamStack stack, float opacity, float total, LoamUniform full) {
    return opacity / max(total, full) * stack.left;
}

// The stack after all of them.
LOAM_FN LoamStack loam_stack_shared(LoamStack so_far, float total, LoamUniform full) {
    LoamStack stack = so_far;
    stack.left *= loam_select(total < full, 1.0f - total / full, 0.0f);
    return stack;
}

// The opacity that gives a layer this weight, where those under it have `under`.
LOAM_FN float loam_stack_opacity(float weight, float under) {
    return loam_select(under > 0.0f, weight / max(weight + under, 1e-30f),
                       loam_select(weight > 0.0f, 1.0f, 0.0f));
}
