// A terrain textured by its recipe's rules, and a boulder by its vertex colours.
import * as THREE from 'three';
import {OrbitControls} from 'three/addons/controls/OrbitControls.js';
import {ImprovedNoise} from 'three/addons/math/ImprovedNoise.js';
import {mergeVertices} from 'three/addons/utils/BufferGeometryUtils.js';
import {download, loadMaterial, VIEWS} from './loam.js';
import {makeSliders} from './sliders.js';

const form = document.forms[0];
const parameters = document.getElementById('parameters');
const status = document.getElementById('status');

async function makeTerrain() {
    const loam = await loadMaterial('generated/terrain');
    const {surface: {width, depth, altitude}, grid} = loam.manifest;
    const altitudes = new Float32Array(await (await download(`generated/terrain/${grid.file}`)).arrayBuffer());
    const geometry = new THREE.PlaneGeometry(width, depth, grid.columns - 1, grid.rows - 1)
        .rotateX(-Math.PI / 2).translate(width / 2, 0, depth / 2);
    altitudes.forEach((metres, i) => geometry.attributes.position.setY(i, metres));
    geometry.computeVertexNormals();
    const target = new THREE.Vector3(width / 2, altitude[0] * 0.7 + altitude[1] * 0.3, depth / 2);
    return {loam, mesh: new THREE.Mesh(geometry, loam.material), target, distance: width * 0.55};
}

async function makeBoulder() {
    const loam = await loadMaterial('generated/boulder');
    const geometry = mergeVertices(
        new THREE.IcosahedronGeometry(1, 16).deleteAttribute('uv').deleteAttribute('normal'));
    const {position} = geometry.attributes;
    const noise = new ImprovedNoise();
    const {smoothstep} = THREE.MathUtils;
    const paint = [];
    for (let i = 0; i < position.count; i++) {
        const {x, y, z} = new THREE.Vector3().fromBufferAttribute(position, i);
        const radius = 2 + 0.6 * noise.noise(x * 1.3 + 7, y * 1.3, z * 1.3);
        position.setXYZ(i, x * radius * 1.25, y * radius * 0.85, z * radius);
        // What an artist would paint: grass in red, sand in green, and rock where there is neither.
        const wander = 0.4 * noise.noise(x * 2, y * 2 + 3, z * 2);
        paint.push(smoothstep(y + wander, 0.3, 1), smoothstep(wander - y, -0.15, 0.6), 0, 0);
    }
    geometry.setAttribute('paint', new THREE.Float32BufferAttribute(paint, 4));
    geometry.computeVertexNormals();
    return {loam, mesh: new THREE.Mesh(geometry, loam.material), target: new THREE.Vector3(), distance: 6};
}

async function start() {
    const subjects = {terrain: await makeTerrain(), boulder: await makeBoulder()};
    const renderer = new THREE.WebGLRenderer({antialias: true});
    renderer.toneMapping = THREE.NeutralToneMapping;
    document.body.prepend(renderer.domElement);
    const scene = new THREE.Scene();
    scene.background = new THREE.Color(0xa9c4de);
    const sun = new THREE.DirectionalLight(0xfff1dc, 3.4);
    sun.position.set(-0.7, 0.6, 0.4);
    scene.add(sun, new THREE.HemisphereLight(0xbcd4f0, 0x6b6150, 1.1));
    const camera = new THREE.PerspectiveCamera(45);
    const controls = new OrbitControls(camera, renderer.domElement);
    controls.zoomToCursor = true;

    let shown;
    const draw = () => {
        const subject = subjects[form.subject.value];
        if (subject !== shown) {
            shown?.mesh.removeFromParent();
            scene.add(subject.mesh);
            shown = subject;
            parameters.replaceChildren(...makeSliders(subject.loam));
            controls.target.copy(subject.target);
            camera.position.set(-0.25, 0.45, 1).multiplyScalar(subject.distance).add(subject.target);
            camera.lookAt(subject.target);
        }
        subject.loam.set({season: Number(form.season.value), view: form.view.selectedIndex});
        camera.aspect = innerWidth / innerHeight;
        camera.near = camera.position.distanceTo(controls.target) / 100;
        camera.far = subject.distance * 20;
        camera.updateProjectionMatrix();
        renderer.setPixelRatio(devicePixelRatio);
        renderer.setSize(innerWidth, innerHeight);
        renderer.render(scene, camera);
    };
    form.view.append(...VIEWS.map((name) => new Option(name)));
    form.addEventListener('input', draw);
    parameters.addEventListener('input', draw);
    controls.addEventListener('change', draw);
    addEventListener('resize', draw);
    draw();
}

start().then(() => status.replaceChildren(), (error) => {
    status.textContent = `${error.message}. Run make-assets.sh first.`;
});
