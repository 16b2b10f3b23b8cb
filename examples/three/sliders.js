// Controls for a material from `loam shader --parameters`, made from its manifest alone.

function makeSlider(text, id, [least, most], value, change) {
    const label = document.createElement('label');
    const input = Object.assign(document.createElement('input'),
        {id, type: 'range', min: least, max: most, step: 'any', value});
    const output = document.createElement('output');
    const show = () => {
        output.value = Number(input.valueAsNumber.toPrecision(3));
    };
    input.addEventListener('input', () => {
        change(input.valueAsNumber);
        show();
    });
    show();
    label.append(text, input, output);
    return label;
}

/** A folding group of sliders for each layer, which write to the material's uniforms. */
export function makeSliders({manifest, uniforms}) {
    const groups = new Map();
    for (const {name, layer, key, range, color} of manifest.parameters ?? []) {
        if (!groups.has(layer)) {
            const group = document.createElement('details');
            group.appendChild(document.createElement('summary')).textContent = layer ?? 'all layers';
            groups.set(layer, group);
        }
        const uniform = uniforms[name];
        if (!Array.isArray(uniform.value)) {
            groups.get(layer).append(makeSlider(key, name, range, uniform.value, (value) => {
                uniform.value = value;
            }));
            continue;
        }
        // A tint may go far past white, which would leave a slider little room for the rest.
        const span = color ? [range[0], Math.max(2, ...uniform.value)] : range;
        groups.get(layer).append(...uniform.value.map((start, i) =>
            makeSlider(`${key} ${color ? 'RGB'[i] : i + 1}`, `${name}_${i}`, span, start, (value) => {
                uniform.value[i] = value;
            })));
    }
    return [...groups.values()];
}
