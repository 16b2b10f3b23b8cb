// The box and the swatches of a debug view's legend, as labels.c lays them out.

LoamTexel swatch(int row) {
    if (frame.legend_kind == LEGEND_LAYERS) {
        return loam_debug_layer(row);
    }
    if (frame.legend_kind == LEGEND_BANDS) {
        return loam_debug_bands((row + 0.5) / frame.legend_bands, frame.legend_bands);
    }
    if (frame.legend_kind == LEGEND_FIELD) {
        return loam_debug_scale(row / (frame.legend_bands - 1.0));
    }
    if (frame.legend_kind == LEGEND_AXES) {
        return loam_texel(vec4(row & 1, row == 0 ? 0.5 : 0.0, row >> 1, 1.0));
    }
    LoamDebug d = loam_debug_add(loam_debug_begin(), 0, 1.0, row == 2 ? 0.5 : 1.0);
    return loam_debug_transitions(loam_debug_add(d, 1, min(row, 1), 0.0));
}

vec3 add_legend(vec3 color) {
    vec2 inside = gl_FragCoord.xy - frame.legend.xy;
    if (any(lessThan(inside, vec2(0.0))) || any(greaterThan(inside, frame.legend.zw))) {
        return color;
    }
    vec2 lines = inside / frame.legend_line - vec2(0.5, 1.5);
    int row = int(floor(lines.y));
    if (row >= 0 && row < frame.legend_count && abs(lines.x - 0.45) < 0.45 &&
        abs(fract(lines.y) - 0.5) < 0.42) {
        return loam_texel_rgb(swatch(row));
    }
    return vec3(0.008);
}
