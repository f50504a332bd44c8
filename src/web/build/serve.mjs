/* Serves a folder to this computer alone: `node serve.mjs SITE PORT`. */
import { createServer } from "node:http";

import sirv from "sirv";

const [site = "build/web", port = "8000"] = process.argv.slice(2);
const server = createServer(sirv(site, { dev: true }));
server.on("error", (error) => {
    console.error(
        `error: cannot serve on port ${port} (${error.message}); name another: tools/web.sh serve 8001`,
    );
    process.exit(1);
});
server.listen(Number(port), "127.0.0.1", () => {
    const address = /** @type {import("node:net").AddressInfo} */ (server.address());
    console.log(`Serving http://127.0.0.1:${address.port}/ until Ctrl+C`);
});
