// Drives examples/three: node three.js PAGE_FOLDER OUT SUBJECT:VIEW:SEASON[:SLIDER=VALUE]..., a
// screenshot of each.
import path from 'node:path';
import {withPage} from './browser.js';

const [folder, out, ...shots] = process.argv.slice(2);
const problems = [];
await withPage({'/node_modules/': new URL('node_modules', import.meta.url).pathname, '/': folder},
    async (page, origin) => {
        page.on('pageerror', (error) => problems.push(error.message));
        page.on('console', (message) => {
            if (message.type() === 'error' || /GL_INVALID|WebGL:/.test(message.text())) {
                problems.push(message.text());
            }
        });
        await page.goto(`${origin}/index.html`);
        await page.waitForFunction(() => !document.getElementById('status').textContent.startsWith('Loading'));
        const status = await page.textContent('#status');
        if (status) {
            throw new Error(status);
        }
        await page.addStyleTag({content: 'form, #parameters { visibility: hidden; }'});
        for (const shot of shots) {
            await page.evaluate(([subject, view, season, slide]) => {
                const form = document.forms[0];
                [form.subject.value, form.view.value, form.season.value] = [subject, view, season];
                form.dispatchEvent(new Event('input'));
                if (slide) {
                    const [id, value] = slide.split('=');
                    Object.assign(document.getElementById(id), {value})
                        .dispatchEvent(new Event('input', {bubbles: true}));
                }
            }, shot.split(':'));
            await page.screenshot({path: path.join(out, `${shot.replaceAll(':', '_')}.png`)});
        }
    });
if (problems.length > 0) {
    throw new Error(problems.join('\n'));
}
