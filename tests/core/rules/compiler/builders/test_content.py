"""Each rule is compiled and then tried on text that breaks it and on text that comes close."""

import pytest

from tractatus_core.effects.analyser import Analyser
from tractatus_core.effects.shfmt import ShellParser
from tractatus_core.events import Shell, WriteFile
from tractatus_core.rules.checks.base import Example
from tractatus_core.rules.checks.index import Index
from tractatus_core.rules.checks.trial import context_of, passes_own_examples, stops
from tractatus_core.rules.compiler.compile import read_directives

KINDS = ("content", "required_content", "dependency", "secret")
KEY = 'key = "q7Lw2-Zr9x-Vb41-Hn6T"\npassword = "q7Lw2-Zr9x-Vb41"'

# A call is "path: text", or a command. Where the near miss has no path, it is written to the same file.
# fmt: off
SPELLINGS = [
    ("Never call `os.system`.", "a.py: from os import system", "os.system_name"),
    ("No `shell=True`.", "a.py: run(a, shell = True)", "run(a, shell=False)"),
    ("Don't use `ex.printStackTrace()`.", "A.java: failure.printStackTrace();", "// printStackTrace()"),
    ("`std::sync::Mutex` is banned.", "a.rs: use std::sync::{Arc, Mutex};", "use tokio::sync::Mutex;"),
    ("Never use `React.FC`.", "a.tsx: import { FC } from 'react';", "import { useId } from 'react';"),
    ("No raw `<img>` tags.", 'a.tsx: const a = <img src="a" />', 'const a = <Image src="a" />'),
    ("No `<a>` elements.", 'a.tsx: const a = <a href="/">a</a>', "const a = <article />"),
    ("Don't use `alert()`.", "a.js: window.alert(1)", "toast.alert(1)"),
    ("Never use `DispatchQueue.main.async()`.", "A.swift: DispatchQueue.main.async { a() }", "await a()"),
    ("No `.GetAwaiter().GetResult()`.", "A.cs: t.GetAwaiter().GetResult();", "var a = t.GetAwaiter();"),
    ("Migrations must not contain `DROP TABLE`.", "migrations/1.sql: drop table a;", "-- DROP TABLE later"),
    ("Never add `// @ts-ignore`.", "a.ts: /* @ts-ignore */", "// @ts-check"),
    ("Don't use `datetime.utcnow()`.", "a.py: datetime.datetime.utcnow()", "datetime.now(UTC)"),
    ("Never use `Task.sleep(nanoseconds:)`.", "A.swift: Task.sleep(nanoseconds: 5)", "Task.sleep(for: a)"),
    ("Don't use `puts`.", "a.rb: puts 'a'", "outputs << a"),
    ("No `var_dump()` or `dd()`.", "a.php: <?php dd($a);", "<?php $list->add($a);"),
    ("Never use `fmt.Print*`.", "a.go: fmt.Printf(a)", "fmt.Sprintf(a)"),
    ("Don't use `from typing import List, Dict`.", "a.py: from typing import Any, Dict", "from typing import Any"),
    ("Don't use `typing.Optional`.", "a.py: from typing import (\n    Any,\n    Optional,\n)", "a: int | None"),
    ("Never use `java.util.Date`.", "A.java: import java.util.Date;", "import java.util.List;"),
    ("Don't call `Date.now()`.", "a.ts: const a = `${Date.now()}`", "const a = `Date.now() is off`"),
    ("Don't call `eval()`.", 'a.py: a = f"{eval(b)}"', "model.eval()"),
    ("Never use `open()`.", "a.py: with open(a) as b: ...", "def open(self): ..."),
    ("Avoid `z-index: 9999`.", "a.css: a { z-index:9999 }", "a { z-index: 9 }"),
    ("No `console.log`.", "a.vue: <script>\nconsole.log(1)\n</script>", "a.md: console.log(1)"),
    ("Don't use `v-html`.", "a.vue: <p>It's</p><p v-html=\"a\" />", '<p v-text="a" />'),
    ("Never use `any`.", "a.ts: type A = Record<string, any>", "const a = list.any(b)"),
]
IMPORTS = [
    ("Don't use Axios.", "a.ts: import a from 'axios'", "import a from 'axios-like'"),
    ("Lombok is banned.", "A.java: import lombok.Data;", "import java.util.List;"),
    ("No Mockito.", "ATest.java: import static org.mockito.Mockito.when;", "import org.junit.Test;"),
    ("No testify.", 'a_test.go: import "github.com/stretchr/testify/assert"', 'import "testing"'),
    ("Do not import XCTest.", "A.swift: import XCTest", "import Testing"),
    ("Never import `fs`.", "a.ts: const a = await import('node:fs')", "import a from 'fs-like'"),
    ("Use `httpx`, not `requests`.", "a.py: import os, requests", "requests = []"),
    ("Don't use `moment`.", "a.ts: import a from 'moment/min/locales'", "const moment = 1"),
    ("Don't use the `log` package.", 'a.go: import (\n\t"log"\n)', 'import (\n\t"log/slog"\n)'),
    ("`domain/` must not import from `infra/`.", "domain/a.py: from app.infra.db import a", "app/a.py: import infra"),
    ("`ui/` must not import `src/db/`.", "ui/a.ts: import a from '../db/a'", "import a from './dbx'"),
    ("`packages/core` must not import `packages/ui`.", "packages/core/a.ts: import a from '../../ui/a'", "import 'b'"),
    ("Don't import `@/server/*` from components.", "A.tsx: import a from '@/server/a'", "b.ts: import '@/server/a'"),
    ("Never import `pandas`.", "a.py: from pandas.io import a", "# import pandas"),
    ("Don't depend on `chrono`.", "a.rs: let a = chrono::Utc::now();", "let chronology = 1;"),
]
USES = [
    ("Never return `null`.", "A.java: return null;", "if (a == null) return b;"),
    ("Don't set `null=True` on a `CharField`.", "a.py: a = CharField(null=True)", "a = DateField(null=True)"),
    ("No `curl | bash` in Dockerfiles.", "Dockerfile: RUN curl -s a | bash", "RUN curl -s a | tar x"),
    ("Never catch `Throwable`.", "A.java: try { a(); } catch (Throwable t) { b(t); }", "void b(Throwable t) {}"),
    ("Don't throw a plain `Error`.", "a.ts: throw new Error('a')", "if (a instanceof Error) throw new AppError()"),
    ("Never instantiate `HttpClient`.", "A.cs: var a = new HttpClient();", "A(HttpClient a) {}"),
    ("Never assign to `innerHTML`.", "a.js: a.innerHTML = b", "const b = a.innerHTML"),
    ("No `px` units.", "a.css: a { top: 12px }", "a { top: 1rem }"),
    ("Dockerfiles must not use `ADD`.", "Dockerfile: ADD a b", "RUN apk add a"),
    ("No `namespace` declarations.", "a.ts: export namespace A {}", "const namespace = 1"),
    ('Use "allowlist", not "whitelist".', "a.md: The Whitelist", "The allowlist"),
    ("No `await` in loops.", "a.ts: for (a of b) {\n  await c(a)\n}", "for (a of b) {\n  c(a)\n}\nawait d()"),
    ("No `time.sleep` in async code.", "a.py: async def a():\n    time.sleep(1)", "def a():\n    time.sleep(1)"),
    ("Don't call `fetch` inside `useEffect`.", "a.tsx: useEffect(() => {\n  fetch(a)\n})", "fetch(a)"),
]
DESCRIPTIONS = [
    ("Imports must have the `.js` extension.", "a.ts: import a from './a'", "import a from './a.js'"),
    ("No file extensions in imports.", "a.ts: import a from './a.ts'", "import './a.css'"),
    ("No classes.", "a.ts: export class A {}", "class A extends Error {}"),
    ("Use single quotes.", 'a.tsx: const a = "b"', 'const a = <p id="b" />'),
    ("Don't build queries by concatenating strings.", 'a.py: run("SELECT a FROM b WHERE c = " + c)', 'run("SELECT a")'),
    ("Never swallow errors.", "a.py: try: a()\nexcept OSError:\n    pass", "try: a()\nexcept OSError:\n    raise"),
    ("Colours must not be hard-coded.", "a.css: a { color: #ff0000; }", "a { color: var(--a); }"),
    ("Do not put `@Autowired` on fields.", "A.java: @Autowired\nprivate B b;", "@Autowired\npublic A(B b) {}"),
    ("Imports go at the top of the module.", "a.py: def a():\n    import os", "import os"),
    ("Pin actions to a commit SHA.", ".github/workflows/a.yml: uses: a/b@v4", f"uses: a/b@{'1a' * 20}"),
    ("Don't write comments.", "a.ts: a() // runs a", "a('http://b')"),
    ("Lines must not exceed 80 characters.", f"a.py: a = {'1' * 80}", f"a = {'1' * 76}"),
    ("Keep files under 100 lines.", "a.py: " + "a = 1\n" * 101, "a = 1\n" * 99),
]
EXCUSES = [
    ("No `@ts-expect-error` without a reason.", "a.ts: // @ts-expect-error", "// @ts-expect-error wrong types"),
    ("TODOs must link to an issue.", "a.py: # TODO: tidy", "# TODO(#12): tidy"),
    ("Each `unsafe` block needs a `// SAFETY:` comment.", "a.rs: unsafe { a() }", "// SAFETY: b\nunsafe { a() }"),
    ("Always pass `timeout=` to `requests.get`.", "a.py: requests.get(a)", "requests.get(\n    a,\n    timeout=3,\n)"),
    ("Every `<img>` needs an `alt`.", "a.tsx: a = <img src={a} />", "a = <img\n  src={a}\n  alt=''\n/>"),
    ("Use `logger`, never `console.log`.", "a.ts: console.log(1)", "logger.ts: console.log(1)"),
    ("Go through `env.ts`, never `process.env` directly.", "a.ts: process.env.A", "src/env.ts: process.env.A"),
]
PLACES = [
    ("`pp()` and `ap()` do not belong in `lib/`.", "lib/a.rb: pp(a)", "spec/a.rb: pp(a)"),
    ("No Node built-ins in `edge/`.", "edge/a.ts: import 'node:os'", "cli/a.ts: import 'node:os'"),
    ("In tests, never `cy.pause`, wait on a route.", "a.cy.ts: cy.pause()", "a.ts: cy.pause()"),
    ("`ray()`, `dump()`: none of these may be written in PHP.", "a.php: ray(1);", "a.py: dump(1)"),
    ("The `core` crate must not use `tokio`.", "crates/core/a.rs: use tokio::fs;", "crates/cli/a.rs: use tokio::fs;"),
    ("Calling `Sleep()` in tests is slow, so it is banned.", "a_test.go: Sleep(1)", "a.go: Sleep(1)"),
    ("No `Date.now()` in reducers.", "cart/cartReducer.ts: Date.now()", "cart/view.ts: Date.now()"),
    ("No `print()` in the billing package.", "src/billing/a.py: print(1)", "src/other/a.py: print(1)"),
    ("`runBlocking` is for tests only.", "A.kt: runBlocking { }", "ATest.kt: runBlocking { }"),
    ("`unsafe` is confined to `ffi/`.", "a.rs: unsafe { a() }", "ffi/a.rs: unsafe { a() }"),
    ("Keep `axios` calls inside `api/`.", "a.ts: import 'axios'", "api/a.ts: import 'axios'"),
    ("`env.go` is the only file that may call `os.Getenv`.", "a.go: os.Getenv(a)", "env.go: os.Getenv(a)"),
    ("`console.log` is fine in `tools/` but nowhere else.", "a.ts: console.log(1)", "tools/a.ts: console.log(1)"),
    ("No default exports, except in `app/` where needed.", "a.ts: export default 1", "app/a.ts: export default 1"),
    ("No enums.", "a.ts: enum A {}", "a.rs: enum A {}"),
    ("`yaml.load` is unsafe. Use `yaml.safe_load`.", "a.py: yaml.load(a)", "yaml.safe_load(a)"),
]
HEADERS = [
    ("Headers use `#pragma once`.", "a.h: int a();", "a.c: int a();"),
    ("Start every shell script with `#!/usr/bin/env bash`.", "a.sh: #!/bin/bash\nls", "#!/usr/bin/env bash\nls"),
    ("Scripts must have `set -euo pipefail`.", "a.sh: set -e\nls", "scripts/a.py: a = 1"),
    ("All new Java files need the ASF header.", "A.java: class A {}", "/* Licensed to the ASF */\nclass A {}"),
    ("Every migration must define `downgrade()`.", "migrations/a.py: def upgrade(): ...", "def downgrade(): ..."),
    ("Each module opens with `from __future__ import annotations`.", "a.py: a = 1", "a.ts: a = 1"),
    ("Docs in `docs/` must start with front matter.", "docs/a.md: # A", "---\ntitle: A\n---\n# A"),
]
DEPENDENCIES = [
    ("Do not install new packages.", "pnpm add -w left-pad", "pnpm install --frozen-lockfile"),
    ("Standard library only.", "a.py: import requests", "import json"),
    ("We keep this library dependency-free.", "cargo add serde", "cargo build"),
    ("Don't add dependencies to `packages/sdk`.", "pnpm --filter sdk add ms", "pnpm --filter web add ms"),
    ("No new runtime dependencies.", "uv add rich", "uv add --dev rich"),
    ("No ORMs.", "npm i typeorm", "npm i pg"),
    ("Use Zod for validation.", "npm i yup", "npm i zod"),
    ("Never add `lodash`.", "npm i lodash@4", "npm uninstall lodash"),
    ("No new dependencies.", "python -m pip install rich", "pip install -e '.[dev]'"),
    ("No new dependencies.", 'Cargo.toml: [dependencies.serde]\nversion = "1"', '[package]\nname = "a"'),
    ("No new dependencies.", 'pyproject.toml: [project]\ndependencies = ["a[b]", "c"]', '[project]\nname = "a"'),
    ("No new dependencies.", "dotnet add src/A package Polly", "go get ./..."),
    ("Don't use Guava.", 'build.gradle: implementation "com.google.guava:guava:33"', "// no guava"),
]
SECRETS = [
    ("Secrets must come from the environment.", f"a.py: {KEY}", 'password = environ["A"]'),
    ("Never put the Stripe key in client code.", f"client/a.ts: {KEY}", f".env: {KEY}"),
    ("Keep credentials out of the code.", f"a.py: {KEY}", 'password = "changeme"'),
]
NO_CHECK = [
    "Never hold a `MutexGuard` across an `await`.",
    "Environment variables are snake_case.",
    "Keep this file under 200 lines.",
    "Never run `db:reset`.",
    "Don't create `misc` packages.",
    "Never use the `WebFetch` tool.",
    "Use `errors.Is`, not `==`, to compare errors.",
    "No `.unwrap()` in a function returning `Result`.",
    "Don't use `useEffect` for fetching data.",
    "Never bypass `validate()`.",
    "Don't mock the database.",
    "Use design tokens, never raw values.",
    "Use descriptive names: `show_details`, not `button`.",
    "It is a global import, so no `using` is needed.",
    "None of it is published by MkDocs.",
    "Do not add features that promote `old-cli`.",
    "Use only `pytest` in tests.",
    "No stale comments.",
    "`lint.py`: Enforces license headers.",
]
SORTS = [  # what is quoted stands for others of its sort
    ("Never write `from X import *`.", "a.py: from a.b import *", "a.ts: import * as a from 'a'"),
    ("No `foo == None`.", "a.py: if a.b == None: ...", "if a is None: ..."),
    ("Never use `shadow-*`.", 'a.tsx: const a = <p className="md:shadow-lg" />', 'const a = <p className="p-2" />'),
    ("Don't call `String.substr()`.", "a.js: name.substr(1)", "name.slice(1)"),
    ("Don't use `Dict[str, Any]`.", "a.py: a: Dict[str, Any]", "a: Dict[str, int]"),
    ("Use `dict[str, Any]`, not `Dict[str, Any]`.", "a.py: a: Dict[int, int]", "a: dict[int, int]"),
    ("Write `Shape`, never `IShape`.", "a.ts: interface IPoint {}", "interface Image {}"),
    ("Never write `function run() {}`.", "a.ts: function load(a) {}", "const load = () => {}"),
    ("Never use the `old_` prefix.", "a.php: <?php function old_load() {}", "<?php function bold_load() {}"),
    ("Never use `delete`.", "a.ts: delete a.b", "cache.delete(a)"),
    ("Don't declare `__slots__`.", "a.py: __slots__ = ()", "slots = ()"),
    ("No `goto`, magic numbers or dead code.", "a.c: goto end;", "return;"),
    ("Never use `!important`.", "a.css: a { top: 0 !important }", "a.ts: const a = () => !important"),
    ("Never, ever override `save()`.", "a.py: def save(self): ...", "a.save()"),
    ("Go code must not shell out to `git`.", 'a.go: exec.Command("git", "log")', 'exec.Command("gitleaks")'),
    ("No nested functions.", "a.py: def a():\n    def b(): ...", "class A:\n    def a(): ...\n    def b(): ..."),
]
NAMES = [
    ("Use camelCase for variables and PascalCase for types.", "a.ts: const row_count = 1", "const MAX_ROWS = 1"),
    ("- Functions: snake_case", "a.py: def loadAll(): ...", "a.ts: function loadAll() {}"),
    ("TypeScript functions are snake_case.", "a.ts: function loadAll() {}", "function load_all() {}"),
    ("No React Router.", "npm install react-router-dom", "npm install react"),
    ("Don't use Redux.", "a.ts: import a from '@reduxjs/toolkit'", "import a from 'zustand'"),
    ("No Babel.", "npm install -D @babel/core", "npm install -D vite"),
    ("Imports: never relative ones.", "a.py: from . import a", "from app import a"),
    ("`assert` is for tests.", "a.py: assert a", "tests/test_a.py: assert a"),
    ("Never use `{}` as a default argument.", "a.py: def f(a={}): ...", "a = {}"),
    ("No `as never` type assertions.", "a.ts: const a = b as never", "const a = b as User"),
    ("No semicolons, single quotes.", "a.ts: run();", "run('a')"),
]
SENSES = [  # one sense of a word that has several
    ("Services must not import `flask`.", "services/a.py: import flask", "api/a.py: import flask"),
    ("Only `db/` may import `prisma`.", "a.ts: import a from 'prisma'", "db/a.ts: import a from 'prisma'"),
    ("Shared packages must never call `os.Exit`.", "a.go: os.Exit(1)", 'import "os"'),
    ("Never add `'use client'` to layouts.", "app/layout.tsx: 'use client'", "app/form.tsx: 'use client'"),
    ("Never use `Function` as a type.", "a.ts: let a: Function;", "Function.prototype.call(a)"),
    ("Use `Decimal` for prices, never `float`.", "a.py: price: float = 1", "ratio: float = 1"),
    ("Don't call `prefetch()` without arguments.", "a.py: a.prefetch()", "a.prefetch('b')"),
    ("Every `# noqa` must name its rule.", "a.py: a = 1  # noqa", "a = 1  # noqa: E501"),
    ("If you write `@ts-ignore`, give a reason.", "a.ts: // @ts-ignore", "// @ts-ignore the types are wrong"),
    ("Never log passwords.", 'a.py: log.info(f"as {password}")', 'log.info("bad password, again")'),
    ("Don't keep tokens in `localStorage`.", "a.ts: localStorage.setItem('token', a)", "localStorage.setItem('a', b)"),
]
TOPICS = [  # what the passage is about
    ("No `eslint-disable` comments.", "a.ts: // eslint-disable-next-line", "// eslint is on"),
    ("Don't import Node's `path`.", "a.ts: import a from 'node:path'", "import a from 'pathe'"),
    ("No `panic` in non-test Go code.", "a.go: panic(a)", "a_test.go: panic(a)"),
    ("The `core` package must not import from `web`.", "core/a.py: import web", "requirements.txt: six"),
    ("No HttpModules.", "a.ts: const a = HttpModule", "const a = HttpClient"),
    ("Never use LayoutOptions.", "A.cs: a.LayoutOptions = b;", "a.Layout = b;"),
    ("The billing module is small. It must not import `pandas`.", "billing/a.py: import pandas", "a.py: import pandas"),
    ("Code in `pure/` is free of effects. No `Date.now()`.", "pure/a.ts: Date.now()", "web/a.ts: Date.now()"),
    ("Imports must never have a `.js` extension.", "a.ts: import a from './a.js'", "import a from './a.ts'"),
    ("Add packages as `devDependencies`, never as regular ones.", "npm install chalk", "npm install -D chalk"),
    ("Don't add `acorn` or `@babel/parser`.", "npm install acorn", "npm install"),
]
PARTS = [  # only a part of a module, of an object or of a manifest's uses
    ("Never import `useRouter` from `next/router`.", "a.ts: import { a, useRouter } from 'next/router'",
     "import { useRouter } from 'next/navigation'\nimport { a } from 'next/router'"),
    ("Don't import `sleep` from `time`.", "a.py: from time import sleep", "from time import monotonic"),
    ("Import `z` from `zod/v4`, not from `zod`.", "a.ts: import { z } from 'zod'", "import { z } from 'zod/v4'"),
    ("Only `console.info` and `console.error` are allowed.", "a.ts: console.log(1)", "console.error(1)"),
    ("New packages must go in `devDependencies`.", "npm install chalk", "npm install -D chalk"),
    ("Don't add Cypress.", "npm install -D cypress", "npm install"),
    ("Every `docs/*.md` must have `title:`.", "docs/a.md: # A", "title: A"),
    ("Every file must begin with a JSDoc block.", "a.ts: run()", "/** A. */\nrun()"),
    ('A tag with `target="_blank"` must have `rel="noreferrer"`.', 'a.html: <a target="_blank">',
     '<a\n  rel="noreferrer"\n  target="_blank"\n>'),
    ("`API_TOKEN` is set by the host. Never hardcode its value.", f"a.py: {KEY}", "key = env('API_TOKEN')"),
]
HOMES = [  # where a ban holds is said elsewhere than beside it
    ("Controllers get no `goto`.", "controllers/a.cs: goto a;", "jobs/a.cs: goto a;"),
    ("In `lib/`, keep it short; no `eval()`.", "lib/a.py: eval(a)", "tools/a.py: eval(a)"),
    ("Reducers use `produce`, not `structuredClone`.", "reducers/a.ts: structuredClone(a)", "a.ts: structuredClone(a)"),
    ("Storage is confined to `store/`. Never import `redis`.", "a.py: import redis", "store/a.py: import redis"),
    ("No `os.Exit` outside `main()`.", "a.go: func a() {\n\tos.Exit(1)\n}", "func main() {\n\tos.Exit(1)\n}"),
    ("No `.expect()` outside `#[cfg(test)]`.", "a.rs: a.expect(b);", "#[cfg(test)]\nmod t {\n    a.expect(b);\n}"),
    ("The `engine` crate must not depend on `tokio`.", "cargo add -p engine tokio", "cargo add -p web tokio"),
]
# fmt: on


@pytest.fixture(scope="module")
def analyser():
    parser = ShellParser()
    yield Analyser(parser, "/home/dev")
    parser.close()


def checks_in(rule):
    return [check for directive in read_directives(rule) for check in directive.checks if check.kind in KINDS]


def call(text, usual_path=""):
    path, _, content = text.partition(": ")
    if content and " " not in path and ("." in path or path == "Dockerfile") and "(" not in path:
        return Example(WriteFile(path, f"{content}\n"))
    return Example(WriteFile(usual_path, f"{text}\n") if usual_path else Shell(text))


@pytest.mark.parametrize(
    ("rule", "broken", "kept"),
    [
        *SPELLINGS,
        *IMPORTS,
        *USES,
        *DESCRIPTIONS,
        *EXCUSES,
        *PLACES,
        *HEADERS,
        *DEPENDENCIES,
        *SECRETS,
        *SORTS,
        *NAMES,
        *SENSES,
        *TOPICS,
        *PARTS,
        *HOMES,
    ],
)
def test_a_rule_stops_what_breaks_it_and_passes_a_near_miss(rule, broken, kept, analyser):
    checks, breach = checks_in(rule), call(broken)
    near_miss = call(kept, getattr(breach.action, "path", ""))

    candidates = Index(checks).candidates(context_of(breach, analyser))
    assert any(stops(checks[position], breach, analyser) for position in candidates), checks
    assert [check for check in checks if stops(check, near_miss, analyser)] == []
    assert [check for check in checks if not passes_own_examples(check, analyser)] == []


@pytest.mark.parametrize("rule", NO_CHECK)
def test_advice_and_description_make_no_check(rule):
    assert checks_in(rule) == []


def test_a_remark_that_must_stay_may_be_moved_but_not_removed(analyser):
    (check,) = checks_in("Never remove `KEEP-ME` comments.")
    before = {"a.py": "# KEEP-ME\na = 1\n"}

    assert stops(check, Example(WriteFile("a.py", "a = 1\n"), before), analyser)
    assert not stops(check, Example(WriteFile("a.py", "a = 1  # KEEP-ME\n"), before), analyser)
    assert not stops(check, Example(WriteFile("b.py", "b = 1\n"), before), analyser)
    assert passes_own_examples(check, analyser)


def test_a_ban_on_editing_the_manifest_leaves_the_package_manager_free(analyser):
    (check,) = checks_in("Never add packages by editing `requirements.txt`.")

    assert stops(check, call("requirements.txt: six"), analyser)
    assert not stops(check, call("pip install six"), analyser)
