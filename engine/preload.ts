/**
 * The engine's own code that it loads on first use. The library imports this, since a lazy import
 * may take a permission, and so does the gateway, which may run past an upgrade of these files.
 */
import "./agent_results.ts";
import "./ccr/retrieve.ts";
import "./compressors/axtree/compress.ts";
import "./compressors/build/compress.ts";
import "./compressors/diagnostics/compress.ts";
import "./compressors/json/compress.ts";
import "./compressors/listing/compress.ts";
import "./compressors/lock/compress.ts";
import "./compressors/ndjson/compress.ts";
import "./compressors/schemas/compress.ts";
import "./compressors/search/compress.ts";
import "./compressors/stack/compress.ts";
import "./compressors/status/compress.ts";
import "./compressors/table/compress.ts";
import "./compressors/test/compress.ts";
import "./compressors/uniform/compress.ts";
import "./compressors/xml/compress.ts";
import "./compressors/yaml/compress.ts";
import "./pack.ts";
