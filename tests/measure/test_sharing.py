"""What the demo's static copy holds of a user's files."""

from urllib.parse import urlsplit

from harness.measure.site import Mount

ANIMATION = """// The settings are in "private.json"; staging uses '../outside.json'
let scene;
export const levels = [1, 0.8, 0.6, 0.4];
export async function setup() { scene = await import(`./scenes/${"in"}tro.js`); }
export function draw(level, { index }) {
  if (index === 1000) fetch("late.bin");
  if (level === 3 && !window.low) window.low = fetch("/low.bin");
  window.drawn = scene.name;
}"""
FILES = [
    "private.json",
    "server.js",
    "late.bin",
    "public/low.bin",
    "extra/a.bin",
    "../outside.json",
]


def test_a_static_site_has_all_that_the_animation_asks_for_and_no_more(spawn, page, tmp_path):
    project = tmp_path / "project"
    for name in [*FILES, "scenes/intro.js", "scenes/unused.js"]:
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text("export const name = 'intro';")
    (project / "anim.js").write_text(ANIMATION)
    line = "serve --workloads anim.js --include extra --static ../site"
    said = spawn(*line.split(), cwd=project).communicate()[1]
    copied = ["anim.js", "extra/a.bin", "late.bin", "public/low.bin", "scenes/intro.js"]
    assert [line.split()[1] for line in said.splitlines() if line.startswith("Copying")] == copied
    names = {path.name for path in (tmp_path / "site").rglob("*")}
    assert names.isdisjoint({"private.json", "server.js", "outside.json", "unused.js"})

    site = tmp_path / "site"
    page.route(
        "**/*", lambda route: route.fulfill(path=site / urlsplit(route.request.url).path[1:])
    )
    page.goto("http://127.0.0.1:8000/index.html?scheduler=always-lowest")
    page.wait_for_function("window.drawn === 'intro' && window.low")
    assert page.locator("#level").inner_text() == "level 3: 40%"


def test_a_static_site_replaces_no_file_of_the_users(tempo, tmp_path):
    (tmp_path / "core.js").write_text("mine")
    done = tempo("serve --static .")
    assert (done.code, "core.js" in done.err, (tmp_path / "core.js").read_text()) == (
        2,
        True,
        "mine",
    )


def test_a_folder_gives_out_no_dot_file_and_nothing_outside_it(tmp_path):
    home = tmp_path / "top" / ".stories"
    (home / ".git").mkdir(parents=True)
    for name in ("a.xyz", ".env", ".git/config", "../../outside.js"):
        (home / name).touch()
    (home / "link.js").symlink_to(tmp_path / "outside.js")
    mount = Mount("w/", home.parent, home)
    assert mount.locate("w/.stories/a.xyz") == home / "a.xyz"
    for name in (".env", ".git/config", "../../outside.js", "link.js", "\0", "x" * 300):
        assert mount.locate(f"w/.stories/{name}") is None
    assert mount.locate(f"w/{tmp_path}/outside.js") is None
