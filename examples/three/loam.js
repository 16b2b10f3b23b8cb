// Turns the output of `loam shader --lang glsl --format ktx2` into a three.js material.
import * as THREE from 'three';
import {read as readKtx2} from 'three/addons/libs/ktx-parse.module.js';

/** The names of the LOAM_DEBUG_ views, in the order of their numbers. */
export const VIEWS = ['lit', 'weights', 'shares', 'transitions', 'altitude', 'slope', 'mip', 'lattice',
    'taps', 'color', 'normal', 'roughness', 'occlusion', 'metalness', 'height'];

export async function download(url) {
    const response = await fetch(url);
    if (!response.ok) {
        throw new Error(`${url}: ${response.status}`);
    }
    return response;
}

async function loadTexture(folder, entry) {
    const slices = await Promise.all(entry.slices.map(async ({files}) =>
        readKtx2(new Uint8Array(await (await download(`${folder}/${files[0]}`)).arrayBuffer()))));
    // Loam's own mips must be used: they hold what the blend needs to keep its coverage from afar.
    const mips = slices[0].levels.map(({levelData: {length}}, level) => {
        const data = new Uint8Array(length * slices.length);
        slices.forEach((slice, i) => data.set(slice.levels[level].levelData, i * length));
        return {data, width: Math.max(entry.width >> level, 1), height: Math.max(entry.height >> level, 1)};
    });
    // This is the one array texture that takes mips, and it takes plain texels too.
    const texture = new THREE.CompressedArrayTexture(mips, entry.width, entry.height, slices.length,
        entry.encoding === 'bc3' ? THREE.RGBA_S3TC_DXT5_Format : THREE.RGBAFormat);
    texture.colorSpace = entry.srgb ? THREE.SRGBColorSpace : THREE.NoColorSpace;
    texture.wrapS = texture.wrapT = entry.wrap === 'repeat' ? THREE.RepeatWrapping : THREE.ClampToEdgeWrapping;
    texture.minFilter = entry.levels > 1 ? THREE.LinearMipmapLinearFilter : THREE.LinearFilter;
    texture.anisotropy = 8;
    texture.needsUpdate = true;
    return texture;
}

const VARYINGS = 'varying vec3 loamPosition;\nvarying vec3 loamNormal;\nvarying vec4 loamPaint;\n';

// Object space, so that the material moves with the mesh.
const VERTEX = `
    loamPosition = position;
    loamNormal = normal;
    loamPaint = paint;`;

const SURFACE = `
    LoamPoint loamAt = loam_point(loamPosition, dFdx(loamPosition), dFdy(loamPosition), loamNormal);
    #ifdef LOAM_DEBUGGING
    gl_FragColor = linearToOutputTexel(vec4(loam_material_debug(loamView, loamAt, loamPaint, loamSeason), 1.0));
    return;
    #endif
    LoamSample loamSample = loam_material(loamAt, loamPaint, loamSeason);
    vec3 loamOrm = loam_sample_orm(loamSample);
    diffuseColor.rgb = loam_sample_color(loamSample);
    roughnessFactor = loamOrm.y;
    metalnessFactor = loamOrm.z;
    normal = normalize(normalMatrix * loam_sample_world_normal(loamSample, loamAt));`;

/**
 * Gives {material, manifest, uniforms, set}. `set({season, view})` takes effect at the next frame, as
 * does a new `value` in `uniforms`, which has each of the manifest's `parameters` by its name. Weights
 * from vertex colours are read from the geometry's attribute `paint`.
 */
export async function loadMaterial(folder) {
    const manifest = await (await download(`${folder}/loam_material.json`)).json();
    const source = await (await download(`${folder}/${manifest.code[0]}`)).text();
    const uniforms = {loamSeason: {value: 0}, loamView: {value: 0}};
    for (const {name, value} of manifest.parameters ?? []) {
        uniforms[name] = {value: structuredClone(value)};
    }
    await Promise.all(manifest.textures.map(async (entry) => {
        uniforms[entry.name] = {value: await loadTexture(folder, entry)};
    }));

    const material = new THREE.MeshStandardMaterial();
    material.customProgramCacheKey = () => folder;
    material.onBeforeCompile = (shader) => {
        Object.assign(shader.uniforms, uniforms);
        shader.vertexShader = `attribute vec4 paint;\n${VARYINGS}${shader.vertexShader}`
            .replace('#include <begin_vertex>', `$&${VERTEX}`);
        shader.fragmentShader = `${source}${VARYINGS}
            uniform float loamSeason;
            uniform int loamView;
            uniform mat3 normalMatrix;\n` + shader.fragmentShader
            .replace('#include <normal_fragment_maps>', SURFACE)
            .replace('#include <aomap_fragment>', 'reflectedLight.indirectDiffuse *= loamOrm.x;');
    };
    const set = ({season, view}) => {
        uniforms.loamSeason.value = season;
        uniforms.loamView.value = view;
        if ((view > 0) !== ('LOAM_DEBUGGING' in material.defines)) {
            material.defines = {STANDARD: '', ...view > 0 && {LOAM_DEBUGGING: ''}};
            material.needsUpdate = true;
        }
    };
    return {material, manifest, uniforms, set};
}
