import fs from 'node:fs';
import {legacyHookDecode} from '@exodus/bytes/encoding-lite.js';

/** A file that a person saved: UTF-8, or whatever its byte-order mark says. */
export function readText(file: string): string {
	return legacyHookDecode(fs.readFileSync(file), 'utf8');
}
