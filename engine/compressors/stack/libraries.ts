import { anyOf } from "../signals.ts";

/** Places where package managers install, with the package's name captured. */
const INSTALLED = new RegExp(
  "/(?:node_modules(?!/\\.pnpm)|(?:site|dist)-packages|gems(?!/[\\d.]+/)|vendor(?!/bundle)|" +
    "registry/src/[^/]+|pkg/mod(?:/[^/@\\s]+){0,2}|npm/registry[^/]+)/((?:@[^/]+/)?[\\w-]+)",
);
/** Runtimes and their standard libraries, by path or by namespace. */
const RUNTIME = anyOf(
  /\b(?:node|ext|deno|bun|dart):[a-z_]|[( ]internal\/\S+\.js:|\((?:<anonymous>|native)[:)]|<frozen |<internal:/,
  /\/lib(?:64)?\/(?:python\d|ruby\/|perl)|\/Python\d+\/Lib\/|\/usr\/(?:lib\/|include\/|share\/(?:perl|php|lua))|\/rustc\//,
  /\/(?:local\/go|go[-\d.]+|go\/[\d.]+(?:\/x64)?|libexec)\/src\/|\/src\/(?:runtime\/(?:panic|proc|asm\w+)|testing\/testing)\.(?:go|s):|_testmain\.go|\blibc\.so|\/sysdeps\//,
  /^ +\d+: +(?:0x\w+ - )?<?(?:(?:std|core|alloc|test)(?:\[\w+\])?::|_*rust|__libc|_start$)|\b__libc_start|\[C\]: in /,
  /\((?:elixir|ex_unit|stdlib|kernel) [\d.]+\)/,
);
/** JVM and .NET frames give no path, so only well-known namespaces count as libraries. */
const NAMESPACE = new RegExp(
  "^\\s+at (?:[\\w.@-]*/{1,2})?(javax?|jakarta|jdk|sun|kotlinx?|scala|clojure|groovy|android|" +
    "androidx|junit|reactor|akka|okhttp3|worker\\.org\\.gradle|io\\.(?:netty|grpc|undertow|vertx)|" +
    "com\\.(?:sun|android|fasterxml|zaxxer|mysql|intellij|google\\.(?:common|gson|inject))|" +
    "org\\.(?:junit|opentest4j|testng|assertj|hamcrest|mockito|gradle|springframework(?!\\.samples)|" +
    "hibernate|eclipse\\.jetty|postgresql|codehaus|apache\\.(?:maven|catalina|coyote|tomcat))|" +
    "System|Microsoft|Xunit|NUnit|Newtonsoft)\\.(?=.*\\()",
);
/** Logback and Log4j name the jar of each frame. A released one is a dependency. */
const RELEASED_JAR = /\[([a-z][a-z-]*)-\d[\d.]*(?:\.(?:Final|RELEASE))?\.jar/;
/** A test class, or a .NET frame with a local source file, is the user's whatever its namespace. */
const OWN = /\wTests?\.(?:java|kt|scala):|\) in (?!\/_\/).*:line \d/;

/** The library that a frame lies in. `undefined` means that it may be the user's own. */
export function libraryOf(frame: string): string | undefined {
  const text = frame.replaceAll("\\", "/").replace(/[ (]node_modules\//, "/node_modules/");
  if (OWN.test(text)) return undefined;
  const named = INSTALLED.exec(text) ?? NAMESPACE.exec(text) ?? RELEASED_JAR.exec(text);
  return named?.[1] ?? (RUNTIME.test(text) ? "the runtime" : undefined);
}
