// Written by timeaware setup, checksum 000000000000.
// One plugin for OpenCode 1, OpenCode 2 and Kilo. Each calls the entry that it knows.
import { server } from "../opencode/version1.js";
import { setup } from "../opencode/version2.js";

export default { id: "timeaware", server, setup };
