use super::Sketch;
use optitrust_ast::{Severity, SourceFile};

fn parse(text: impl Into<Vec<u8>>) -> optitrust_ast::Result<Sketch> {
    Sketch::parse(&SourceFile::new("sketch.txt", text))
}

const EVERY_FORM: &str = r#"function mm

at [cFor("t"), cFor('u')]
store sum in C
stage B as pB
parallel skew for i by {16, 32} {
  stage A
  for _ by ? {
    ...
    simd unroll for j { y = (_ * x + _) * x - (a - -b[i + 1]) / 2.5e-3f; }
    contains { p.x = f(_, "%d\n", (float)*q); }
    if (a < _ && !b) { break; } else { stage = c ? 1 : 0; }
  }
}
either { at[i] += _; } or { } or {
  while (_) { then <<= 1; }
}

then

for i by 4 { return _; }
"#;

#[test]
fn prints_what_it_parsed() {
    assert_eq!(parse(EVERY_FORM).unwrap().to_string(), EVERY_FORM);
}

#[test]
fn reads_files_as_editors_save_them() {
    let text = EVERY_FORM.replace('\n', "\r\n").replace("  ", "\t");
    let saved = [b"\xef\xbb\xbf// caf\xe9\r\n/* a\r\nb */", text.trim_end().as_bytes()].concat();
    assert_eq!(parse(saved).unwrap().to_string(), EVERY_FORM);
}

#[test]
fn locates_malformed_sketches() {
    for (text, place, says) in [
        ("", "1:1", "found the end"),
        ("for i {\n  for j { ... }", "1:7", "never closed"),
        ("for i { ... } }", "1:15", "closes nothing"),
        ("for i by 0 { ... }", "1:10", "a size"),
        ("for i by 99999999999999999999999 { ... }", "1:10", "a size"),
        ("for i by 8 {\n  for i by 3 { ... } }", "2:3", "does not divide"),
        ("for (int i = 0; i < n; i++) { }", "1:5", "an index"),
        ("paralel for i { ... }", "1:1", "paralel"),
        ("for i { a = _ }", "1:15", "`;`"),
        ("for i { a = ...; }", "1:13", "an expression"),
        ("either { ... }", "1:15", "`or`"),
        ("for i { ... }\nthen", "2:5", "found the end"),
        ("for i { … }", "1:9", "…"),
        ("... at [cFor(\"t\")]", "1:5", "start of a guide"),
        ("/* open", "1:1", "never closed"),
    ] {
        let error = parse(text).unwrap_err();
        assert_eq!(error.severity, Severity::Unusable);
        assert!(error.message.contains(says), "{text}: {error}");
        assert_eq!(error.labels[0].span.to_string(), format!("sketch.txt:{place}"), "{text}: {error}");
    }
}

#[test]
fn refuses_endless_nesting() {
    for part in ["for i {", "(", "-", "a+", "if (_) ", "a=", "a["] {
        assert!(parse(part.repeat(1000)).unwrap_err().message.contains("nested"), "{part}");
    }
}

#[test]
fn survives_every_truncation() {
    let accepted = (0..EVERY_FORM.len()).filter(|&length| parse(&EVERY_FORM.as_bytes()[..length]).is_ok()).count();
    assert!(accepted < EVERY_FORM.len() / 4);
}
