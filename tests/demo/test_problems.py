import re

import pytest
from playwright.sync_api import expect

from tests.demo.visiting import ODD_NAME, OWN_WORKLOAD, stand_in, wait_for_frames

DRAW = "export function draw() {}\n"
# Each with the end of what the page says of it.
BROKEN_WORKLOADS = {
    "\n\nexport function draw() { let x = ; }": f"';' (at {ODD_NAME}:3)",
    f'import "./lib/typo.js";\n{DRAW}': "(at work/lib/typo.js:2)",
    'export { draw } from "./lib/my part.js";': "Error: deep (at work/lib/my part.js:2)",
    "export async function draw() {\nawait 0;\nthrow Error('late'); }": f"late (at {ODD_NAME}:3)",
    "export async function draw() { throw 'a string'; }": "a string",
    f"{DRAW}setTimeout(() => JSON.parse('{{'));": f"(at {ODD_NAME}:2)",
    f"{DRAW}export const levels = [1];": "shares that fall from at most 1 to above 0",
    "export const paint = 1;": "the module must export draw(level, tick)",
    f"""{DRAW}export function setup(stage) {{
      const canvas = stage.appendChild(document.createElement("canvas"));
      canvas.getContext("webgl").getExtension("WEBGL_lose_context").loseContext();
    }}""": "its WebGL context was lost",
}


@pytest.fixture
def page(window):
    """Errors in its console are expected."""
    page = window.new_page()
    yield page
    page.close()


def test_a_broken_workload_is_named_with_its_file_and_line(page, url):
    stand_in(page, "**/lib/typo.js", "\nlet x = ;")
    stand_in(page, "**/lib/my*", "export function draw() {\n throw Error('deep'); }")
    page.goto(f"{url}?scheduler=b0")
    wait_for_frames(page)
    for code, ending in BROKEN_WORKLOADS.items():
        stand_in(page, OWN_WORKLOAD, code)
        page.get_by_role("button", name="Reset").click()
        expect(page.locator("#problem p")).to_have_text(re.compile(f"{re.escape(ending)}$"))
        expect(page.locator("#problem h2")).to_have_text(f"The workload {ODD_NAME} failed")
        expect(page.locator("#run")).to_have_text("Run")
        if "';'" in ending:
            expect(page.locator("#overall td, #recent td")).to_have_text(["–"] * 8)
            expect(page.locator("#frames")).to_have_attribute("aria-disabled", "true")
    page.get_by_label("Workload").select_option("constant")
    wait_for_frames(page)
    expect(page.locator("#problem")).to_be_hidden()


def test_a_line_of_our_own_code_is_not_passed_off_as_the_users(page, url):
    def return_no_level(route):
        route.fulfill(response=(got := route.fetch()), body=got.text().replace("return 0", "", 1))

    page.route("**/mine.js?*", return_no_level)
    page.goto(url)
    expect(page.locator("#problem p")).to_have_text(re.compile("not a level from 0 to 2$"))


def test_a_bad_url_is_named_and_runs_nothing_until_asked(page, url):
    page.goto(f"{url}?workload=lsit&scheduler=b0&load=<b>abc")
    expect(page.locator("#problem p")).to_contain_text(["workload=lsit: ", "load=<b>abc: "])
    expect(page.locator("#stage > div")).to_have_count(1)
    expect(page.locator("#facts")).to_have_text("No frames yet")
    page.get_by_role("button", name="Run", exact=True).click()
    wait_for_frames(page)
    expect(page.locator("#problem")).to_be_hidden()
    assert "lsit" not in page.url

    read = """async (query) => {
      history.replaceState(null, "", `/?${query}`);
      for (const select of document.querySelectorAll("select")) select.replaceChildren();
      const catalogue = await (await fetch("/catalogue.json")).json();
      const problems = (await import("/demo/settings.js")).readSettings(catalogue);
      return problems.join() || document.querySelector("#scheduler").value;
    }"""
    answers = {
        "init=Pretrained&freeze=True": "pretrained-frozen",
        "init=pretrained&freeze=FALSE": "pretrained-online",
        "init=scratch&utm_source=x": "predictor",
        "Scheduler=B1": "b1",
        "scheduler=b9": "scheduler=b9: there is no such scheduler.",
        "scheduler=b0&scheduler=b1": "scheduler=b1: scheduler is given twice.",
        "scheduler=b0&init=pretrained": "init=pretrained: that is pretrained-online, not b0.",
        "init=pretrained&freeze=yes": "freeze=yes: it must be true or false.",
        "freeze=true": "freeze=true: it needs init=pretrained.",
        "load=100": "load=100: it must be a number from 0.25 to 8.",
        "turn=": "turn=: it must be a number from 0.2 to 120.",
        "lod=2": "lod=2: the settings are workload, scheduler, load, turn, init, freeze.",
    }
    assert {query: page.evaluate(read, query) for query in answers} == answers
