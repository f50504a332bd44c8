/* Pages with <tbdr-figure> in them, and ways to read one as its reader would. */

/* Waits until the figure has nothing left to draw, and gives its state. */
export async function settled(figure) {
    await figure.scrollIntoViewIfNeeded();
    await figure.and(figure.page().locator("[data-state=ready], [data-state=error]")).waitFor();
    return figure.getAttribute("data-state");
}

/* A page with no style sheet, which holds `html`. Gives it, and its first figure once that has settled. */
export async function openFigure(browser, t, html, { files = {}, ...options } = {}) {
    files["course.html"] = `<!doctype html><script type="module" src="tbdr.mjs"></script>${html}`;
    const page = await browser.open(t, "course.html", { files, ...options });
    const figure = page.locator("tbdr-figure").first();
    await settled(figure);
    return { page, figure };
}

/* The numbers in the last row with that heading. */
export async function numbersOf(figure, heading) {
    await settled(figure);
    const row = figure.getByRole("rowheader", { name: heading, exact: true }).last().locator("..");
    const cells = await row.locator("td").allTextContents();
    return cells.map((text) => Number.parseFloat(text.replaceAll(",", ""))).filter(Number.isFinite);
}

export async function choose(figure, group, value) {
    const buttons = figure.getByRole("radiogroup", { name: group, exact: true });
    await buttons.getByRole("radio", { name: value, exact: true }).check();
}

export async function errorOf(figure) {
    return (await settled(figure)) === "error" ? figure.getByRole("alert").textContent() : "(no error)";
}

export async function colorAt(figure, x, y) {
    await settled(figure);
    const read = (canvas, at) => [...canvas.getContext("2d").getImageData(...at, 1, 1).data];
    return figure.locator(".tbdr-frame canvas").evaluate(read, [x, y]);
}

/* Gives the figure these attributes, and no others. */
export function become(figure, attributes) {
    return figure.evaluate((element, wanted) => {
        for (const name of element.getAttributeNames())
            if (name !== "data-state") element.removeAttribute(name);
        for (const [name, value] of Object.entries(wanted)) element.setAttribute(name, value);
    }, attributes);
}
