// Interprets the steps that are left of the rule program: see loam/internal/split.h. The including
// shader has `table.program`, and defines these two.
layout(constant_id = CONSTANT_STEPS) const int step_count = 0;

// The layer that a step gives to on this kind of face; -1 to skip the step.
int taker(render_step it, int kind);
void give(int layer, int band, float weight);

float opacities[step_count + 1];

float read_channel(Ground ground, vec2 offset, int channel) {
    return read_atlas(ground, offset, FIRST_SLICE + channel / 4)[channel % 4];
}

float test_passes(Ground ground, int index) {
    render_thresholds at = table.program.tests[index].thresholds;
    LoamTest test = LoamTest(at.has_above, at.has_below, at.above, at.below, at.fade);
    int channel = table.program.tests[index].channel;
    float value = read_channel(ground, vec2(0.0), channel);
    vec2 next = vec2(read_channel(ground, vec2(1.0, 0.0), channel),
                     read_channel(ground, vec2(0.0, 1.0), channel));
    float blur = 0.2887 * length(next - value) * (1.0 + ground.morph);
    float span = table.program.tests[index].span;
    return loam_test_passes(loam_test_season(test, table.program.tests[index].shift, frame.season),
                            table.program.tests[index].lowest + span * value, span * blur);
}

float shape(int index, float factor) {
    int count = table.program.tests[index].curve_count;
    float shaped = count > 0 ? table.program.tests[index].curve[1] : factor;
    for (int k = 2; k < 2 * count; k += 2) {
        shaped += loam_rule_curve(
            factor, table.program.tests[index].curve[k - 2], table.program.tests[index].curve[k],
            table.program.tests[index].curve[k + 1] - table.program.tests[index].curve[k - 1]);
    }
    return shaped;
}

// From the bottom up. `under` is the baked weight under the step, and `outer` that under its group.
void find_opacities(Ground ground) {
    float under = 0.0, outer = 0.0;
    for (int i = step_count - 1; i >= 0; i--) {
        render_step it = table.program.steps[i];
        float channel = it.channel >= 0 ? read_channel(ground, vec2(0.0), it.channel) : 1.0;
        float opacity = it.amount * channel, factor = 1.0, either = 0.0, both = 1.0;
        for (int k = it.first_test; k < it.end_test; k++) {
            factor *= test_passes(ground, k);
            if (table.program.tests[k].joined != 0) {
                continue;
            }
            both *= shape(k, factor);
            factor = 1.0;
            if (table.program.tests[k].next != JOIN_AND) {
                either = loam_test_either(either, both);
                both = 1.0;
            }
            if (table.program.tests[k].next == JOIN_ALL) {
                opacity *= either;
                either = 0.0;
            }
        }
        if (it.action == STEP_LEAVE) {
            outer = under;
            under = 0.0;
        } else if (it.action == STEP_ENTER) {
            opacity = it.weighed != 0 ? loam_stack_opacity(under, outer) : opacity;
            under = it.weighed != 0 ? under + outer : outer;
        } else if (it.weighed != 0) {
            opacity = loam_stack_opacity(channel, under);
            under += channel;
        }
        opacities[i] = it.bottom != 0 ? 1.0 : opacity;
    }
}

void run_stack(float whole, int kind, int band) {
    LoamStack stack = loam_stack_begin(whole);
    float total = 0.0; // of the steps that share, which run up to `end`
    int end = 0;
    for (int i = 0; i < step_count; i++) {
        render_step it = table.program.steps[i];
        int layer = taker(it, kind);
        float opacity = layer >= 0 ? opacities[i] : 0.0, weight = 0.0;
        if (it.action == STEP_ENTER) {
            stack = loam_stack_enter(stack, opacities[i]);
        } else if (it.action == STEP_LEAVE) {
            stack = loam_stack_leave(stack);
        } else if (it.action == STEP_LAY) {
            stack = loam_stack_lay(stack, opacity);
            weight = stack.taken;
        } else {
            total = i < end ? total : 0.0;
            for (end = max(end, i); table.program.steps[end].action == it.action; end++) {
                total += taker(table.program.steps[end], kind) >= 0 ? opacities[end] : 0.0;
            }
            weight = loam_stack_share(stack, opacity, total, it.full);
            stack = i + 1 == end ? loam_stack_shared(stack, total, it.full) : stack;
        }
        if (weight > 0.0) {
            give(layer, band, weight);
        }
    }
}
