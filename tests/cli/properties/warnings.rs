//! What a compiler warns of.

use std::collections::BTreeSet;

/// The options of the warnings about one file. Some parameters are unused from the start, so those count by name.
pub fn kinds(messages: &str, file: &str) -> BTreeSet<String> {
    // Clang's optimiser may give no place.
    let is_about_file = |line: &&str| line.starts_with(file) || line.starts_with("warning: ");
    let warnings = messages.lines().filter(is_about_file).filter_map(|line| line.split_once("warning: "));
    let kind = |text: &str| match text.rsplit_once(" [") {
        Some((_, option)) if option != "-Wunused-parameter]" => option.trim_end_matches(']').to_owned(),
        _ => text.to_owned(),
    };
    warnings.map(|(_, text)| kind(text)).collect()
}

#[test]
fn warnings_count_by_option_and_unused_parameters_by_name() {
    let messages = "a.c:1:2: warning: unused parameter 'n' [-Wunused-parameter]\n\
                    b.c:1:2: warning: unused variable 'x' [-Wunused-variable]\n\
                    warning: loop not vectorized [-Wpass-failed=transform-warning]";
    let expected = ["-Wpass-failed=transform-warning", "unused parameter 'n' [-Wunused-parameter]"];
    assert_eq!(kinds(messages, "a.c"), expected.map(String::from).into());
}
