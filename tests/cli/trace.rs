//! The trace page, as headless Chromium shows it.

use crate::sandbox::Sandbox;
use regex::Regex;

const CODE: &str = "\
void kernel(int n, double *a) {
  // </script><img src=x> <!-- &amp;
  for (int i = 0; i < n; i++) {
    double t = a[i] + 1;
    a[i] = t * t;
  }
}
";

const SCRIPT: &str = "\
def both():
    Variable.rename([cFor('i')], into='j')
    Variable.rename([cVarDef('t')], into='u', trust='<b>mine</b>')
big_step('<i>Names</i>')
both()
show([cArrayRead('a')])
";

/// What the page shows beside the tree after these keys, as HTML; `None` without Chromium.
fn shown(sandbox: &Sandbox, keys: &[&str]) -> Option<String> {
    let press =
        format!("<script>for (const key of {keys:?}) dispatchEvent(new KeyboardEvent('keydown', {{key}}))</script>");
    sandbox.write("pressed.html", sandbox.read("trace.html") + &press);
    let page = sandbox.rendered("pressed.html")?;
    Some(Regex::new("(?s)<main>.*</main>").unwrap().find(&page).unwrap().as_str().to_owned())
}

fn text(html: &str) -> String {
    Regex::new("<[^>]*>").unwrap().replace_all(html, "").into()
}

#[test]
fn keys_move_through_the_tree_and_text_stays_text() {
    let sandbox = Sandbox::with(&[("in.c", CODE), ("s.star", SCRIPT)]);
    sandbox.run("replay s.star in.c --trace trace.html").exits(0);
    let page = sandbox.read("trace.html");
    assert!(["<img", "<b>mine", "<i>", "://"].iter().all(|markup| !page.contains(markup)));

    let Some(first) = shown(&sandbox, &[]) else { return };
    assert!(text(&first).contains("// &lt;/script&gt;&lt;img src=x&gt; &lt;!-- &amp;amp;"), "{first}");
    assert!(first.contains(r#"<span class="k">for</span>"#), "{first}");
    let proved = shown(&sandbox, &["j", "ArrowDown", "ArrowRight", "j"]).unwrap();
    let parts = ["s.star:2", "Correct because", "a[i] = t * t;", "a[j] = t * t;"];
    assert!(parts.iter().all(|part| text(&proved).contains(part)), "{proved}");
    assert!(proved.contains("text removed") && proved.contains("text added"));
    let trusted = text(&shown(&sandbox, &["j", "j", "l", "j", "j"]).unwrap());
    assert!(trusted.contains("Trusted, not proved: &lt;b&gt;mine") && trusted.contains("u * u"), "{trusted}");
    assert!(shown(&sandbox, &["End", "k"]).unwrap().contains(r#"<span class="m">a[j]</span>"#));
}

#[test]
fn the_page_opens_on_the_change_and_folds_the_helpers() {
    let code =
        "void kernel(int n, float *a, float *b) {\n  a[0] = 1;\n  for (int i = 0; i < n; i++) a[i] += b[i];\n}\n";
    let script = "Loop.tile(8, [cFor('i')], index='bi')\nOmp.parallel_for([cFor('bi')])\n";
    let sandbox = Sandbox::with(&[("in.c", code), ("s.star", script)]);
    sandbox.run("replay s.star in.c --trace trace.html").exits(0);
    let Some(first) = shown(&sandbox, &[]) else { return };
    assert!(text(&first).contains("bi += 8") && !text(&first).contains("share no byte"), "{first}");
    assert!(text(&shown(&sandbox, &["a"]).unwrap()).contains("share no byte"));
}

#[test]
fn after_a_refusal_the_page_opens_at_that_step() {
    let script = format!("{SCRIPT}Variable.rename([cVarDef('u')], into='n')\nbig_step('never')");
    let sandbox = Sandbox::with(&[("in.c", CODE), ("s.star", &script)]);
    sandbox.run("replay s.star in.c --trace trace.html -o out.c").exits(1);
    assert!(!sandbox.path("out.c").exists() && !sandbox.read("trace.html").contains("never"));
    let Some(page) = shown(&sandbox, &[]) else { return };
    assert!(
        ["s.star:7", "Refused: the name `n` is taken", "in.c:1"].iter().all(|part| text(&page).contains(part)),
        "{page}"
    );
}

#[test]
fn a_search_shows_its_sketch_its_graph_and_its_runners_up() {
    let sandbox =
        Sandbox::with(&[("in.c", CODE), ("s.txt", "function kernel\nfor i by {8, 16} { simd for i { ... } }")]);
    sandbox.run("explore s.txt in.c --trace trace.html").exits(0);
    let Some(page) = shown(&sandbox, &["j"]) else { return };
    let parts = ["by {8, 16}", "e-nodes in", "Chosen, cost", "Runner-up, cost", "omp simd"];
    assert!(parts.iter().all(|part| text(&page).contains(part)), "{page}");
    let simd = text(&shown(&sandbox, &["End", "k"]).unwrap());
    assert!(simd.contains("Omp.simd") && simd.contains("Resources"), "{simd}");
}

#[test]
fn the_page_grows_with_the_changes_and_not_with_the_file() {
    let others: String = (0..300).map(|n| format!("int other{n}(int x) {{\n  return x + {n};\n}}\n")).collect();
    let script = "for n in range(300):\n    Variable.rename([cFunDef('kernel'), cVarDef()], into='t%d' % n)";
    let sandbox = Sandbox::with(&[("in.c", &format!("{CODE}{others}")), ("s.star", script)]);
    sandbox.run("replay s.star in.c --trace trace.html").exits(0);
    let page = sandbox.read("trace.html");
    assert!(page.len() < 400_000 && page.contains("t299"), "{} bytes", page.len());
}
