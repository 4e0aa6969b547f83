//! The tree of a kernel, with just enough structure to sketch its loops and to drop its statements.

#[derive(Clone)]
pub struct Statement {
    /// All of a simple statement, or the lines before a block.
    pub head: String,
    /// Of a loop.
    pub index: Option<&'static str>,
    pub body: Option<Vec<Statement>>,
}

impl Statement {
    pub fn simple(text: impl Into<String>) -> Self {
        Self { head: text.into(), index: None, body: None }
    }

    pub fn block(head: impl Into<String>, body: Vec<Self>) -> Self {
        Self { head: head.into(), index: None, body: Some(body) }
    }

    pub fn repeat(index: &'static str, head: impl Into<String>, body: Vec<Self>) -> Self {
        Self { head: head.into(), index: Some(index), body: Some(body) }
    }

    pub fn under(self, pragma: &str) -> Self {
        Self { head: format!("#pragma {}\n{}", pragma.trim_end(), self.head), ..self }
    }
}

pub fn print(block: &[Statement], depth: usize, text: &mut String) {
    let indent = "  ".repeat(depth);
    for Statement { head, body, .. } in block {
        let opening = if body.is_some() { " {" } else { "" };
        format!("{head}{opening}").lines().for_each(|line| *text += &format!("{indent}{}\n", line.trim_start()));
        if let Some(body) = body {
            print(body, depth + 1, text);
            *text += &format!("{indent}}}\n");
        }
    }
}

pub fn without_one(block: &[Statement]) -> Vec<Vec<Statement>> {
    let mut blocks = vec![];
    for (position, statement) in block.iter().enumerate() {
        blocks.push([&block[..position], &block[position + 1..]].concat());
        for smaller in without_one(statement.body.as_deref().unwrap_or_default()) {
            let mut block = block.to_vec();
            block[position].body = Some(smaller);
            blocks.push(block);
        }
    }
    blocks
}
