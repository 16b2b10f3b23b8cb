// Runs the pasted blends in three.js: node paste.js FOLDER. That holds job.json, the page's code as
// page.js, the shaders and the pictures, and gets result.json.
import {readFile, writeFile} from 'node:fs/promises';
import path from 'node:path';
import {withPage} from './browser.js';

async function run(job) {
    const THREE = await import('/node_modules/three/build/three.module.js');
    const {addMoss} = await import('/page.js');
    const text = async (name) => (await fetch(name)).text();
    const renderer = new THREE.WebGLRenderer();
    const camera = new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1);
    const load = async (name) => Object.assign(await new THREE.TextureLoader().loadAsync(name),
        {wrapS: THREE.RepeatWrapping, wrapT: THREE.RepeatWrapping});
    const draw = (material, side, weight) => {
        const quad = new THREE.PlaneGeometry(2, 2);
        quad.setAttribute('color', new THREE.BufferAttribute(new Float32Array(12).fill(weight), 3));
        const target = new THREE.WebGLRenderTarget(side, side, {depthBuffer: false});
        const pixels = new Uint8Array(4 * side * side);
        renderer.setRenderTarget(target);
        renderer.render(new THREE.Mesh(quad, material), camera);
        renderer.readRenderTargetPixels(target, 0, 0, side, side, pixels);
        target.dispose();
        return pixels.filter((_, i) => i % 4 === 0);
    };

    const [black, white, settle] = [await load('black.png'), await load('white.png'), await text('settle.glsl')];
    const coverage = [];
    for (const {file, views} of job.ranks) {
        const material = new THREE.MeshBasicMaterial({map: black});
        addMoss(material, settle, await load(file), white);
        coverage.push(views.map(([side, repeats]) => job.weights.map((weight) => {
            black.repeat.set(repeats, repeats);
            return draw(material, side, weight).reduce((sum, value) => sum + value, 0) / 255 / side ** 2;
        })));
    }
    const lit = new THREE.MeshStandardMaterial({map: black});
    addMoss(lit, settle, black, white);
    draw(lit, 4, 0.5);

    const uniforms = {};
    for (const name of ['under', 'over', 'mask']) {
        uniforms[name] = {value: await load(`${name}.png`)};
    }
    const laplacian = draw(new THREE.ShaderMaterial({
        uniforms,
        vertexShader: 'out vec2 at; void main() { at = uv; gl_Position = vec4(position, 1.0); }',
        fragmentShader: `${await text('laplacian.glsl')}in vec2 at; uniform sampler2D under, over, mask;
            void main() { gl_FragColor.rgb = loam_laplacian(under, over, at, mask, at); }`,
    }), uniforms.mask.value.image.width, 0);
    return {coverage, laplacian: [...laplacian]};
}

const folder = process.argv[2];
const job = JSON.parse(await readFile(path.join(folder, 'job.json')));
const problems = [];
await withPage({'/node_modules/': new URL('node_modules', import.meta.url).pathname, '/': folder},
    async (page, origin) => {
        page.on('console', (message) => /THREE\.WebGLProgram|GL_INVALID/.test(message.text()) &&
            problems.push(message.text()));
        await page.goto(`${origin}/job.json`);
        await writeFile(path.join(folder, 'result.json'), JSON.stringify(await page.evaluate(run, job)));
    });
if (problems.length > 0) {
    throw new Error(problems.join('\n'));
}
