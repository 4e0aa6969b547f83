//! Files as bytes, and places in them.

use std::{borrow::Cow, fmt, sync::Arc};

/// A C file, sketch or script, exactly as it was read.
pub struct SourceFile {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl SourceFile {
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), bytes: bytes.into() })
    }
}

/// A range of bytes in a file.
#[derive(Clone)]
pub struct Span {
    pub file: Arc<SourceFile>,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(file: &Arc<SourceFile>, range: std::ops::Range<usize>) -> Self {
        Self { file: file.clone(), start: range.start, end: range.end }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.file.bytes[self.start..self.end]
    }

    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes())
    }

    /// The line of the first byte, from 1.
    pub fn line(&self) -> usize {
        1 + self.file.bytes[..self.start].iter().filter(|&&byte| byte == b'\n').count()
    }

    /// The column of the first byte, in characters from 1.
    pub fn column(&self) -> usize {
        let line = self.file.bytes[..self.start].rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        1 + String::from_utf8_lossy(line).trim_start_matches('\u{feff}').chars().count()
    }

    /// The part of this span that is on its first line.
    pub fn first_line(&self) -> Self {
        let length = self.bytes().iter().take_while(|byte| !b"\r\n".contains(byte)).count();
        Self { end: self.start + length, ..self.clone() }
    }
}

impl PartialEq for Span {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.file, &other.file) && (self.start, self.end) == (other.start, other.end)
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file.name, self.line(), self.column())
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
