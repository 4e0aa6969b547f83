//! What a test program leaves behind, as `runtime.c` writes it, and the names of its cells.

use crate::{
    kernel::Kernel,
    layout::{Cells, Shape},
    plan::Call,
};
use std::{ops::Range, time::Duration};

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Returned,
    /// It touched a buffer at an offset that has no page.
    Outside(usize, i64),
    TooLarge(usize),
}

/// An object, or a buffer that a pointer was given.
#[derive(Clone, Copy, PartialEq)]
pub enum Block {
    Object(usize),
    Buffer(usize),
}

pub struct Buffer {
    /// Where the pointer to it was put.
    pub owner: (Block, i64),
    pub ty: usize,
    /// The offsets of `bytes` from the first cell.
    pub extent: Range<i64>,
    pub bytes: Vec<u8>,
}

pub struct MemberPlace {
    pub bytes: Range<i64>,
    /// A bit-field's bits in its record; empty for other members.
    pub mask: Vec<u8>,
}

pub struct Snapshot {
    pub ending: Ending,
    /// The addresses of all buffers.
    pub arena: Range<i64>,
    pub memory: i64,
    pub times: Vec<Duration>,
    pub sizes: Vec<i64>,
    pub members: Vec<MemberPlace>,
    pub growths: Vec<i64>,
    pub objects: Vec<Vec<u8>>,
    pub buffers: Vec<Buffer>,
    pub stdout: Vec<u8>,
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn word(&mut self) -> Option<i64> {
        Some(i64::from_ne_bytes(self.0.split_off(..8)?.try_into().ok()?))
    }

    fn bytes(&mut self) -> Option<Vec<u8>> {
        let size = usize::try_from(self.word()?).ok()?;
        Some(self.0.split_off(..size)?.into())
    }

    fn words(&mut self) -> Option<Vec<i64>> {
        Some(self.bytes()?.as_chunks().0.iter().map(|word| i64::from_ne_bytes(*word)).collect())
    }
}

impl Snapshot {
    /// `None` if the program ended before it had written everything.
    pub fn decode(bytes: &[u8], objects: usize, stdout: Vec<u8>) -> Option<Self> {
        let mut reader = Reader(bytes);
        let ending = match (reader.word()?, reader.word()? as usize, reader.word()?) {
            (0, ..) => Ending::Returned,
            (1, buffer, offset) => Ending::Outside(buffer, offset),
            (_, buffer, _) => Ending::TooLarge(buffer),
        };
        let (start, size, memory) = (reader.word()?, reader.word()?, reader.word()?);
        let times = reader.words()?.iter().map(|&time| Duration::from_nanos(time.max(1) as u64)).collect();
        let sizes = reader.words()?.chunks(4).map(|ty| ty[1]).collect();
        let members = (reader.words()?.chunks(3))
            .map(|member| Some(MemberPlace { bytes: member[1]..member[1] + member[2], mask: reader.bytes()? }))
            .collect::<Option<_>>()?;
        let growths = reader.words()?;
        let objects = (0..objects).map(|_| reader.bytes()).collect::<Option<_>>()?;
        let buffers = (0..reader.word()?)
            .map(|_| {
                let owner = reader.word()?;
                let owner = if owner < 0 { Block::Object(!owner as usize) } else { Block::Buffer(owner as usize) };
                let (owner, ty) = ((owner, reader.word()?), reader.word()? as usize);
                Some(Buffer { owner, ty, extent: reader.word()?..reader.word()?, bytes: reader.bytes()? })
            })
            .collect::<Option<_>>()?;
        let arena = start..start + size;
        Some(Self { ending, arena, memory, times, sizes, members, growths, objects, buffers, stdout })
    }
}

/// Spells places as the source would.
pub struct Namer<'a> {
    pub kernel: &'a Kernel,
    pub call: &'a Call,
    pub snapshot: &'a Snapshot,
}

impl<'a> Namer<'a> {
    /// The pointer to a buffer, as `rows[3]`.
    pub fn buffer(&self, buffer: usize) -> String {
        let (owner, offset) = self.snapshot.buffers[buffer].owner;
        self.scalar(owner, offset, None).0
    }

    /// The scalar that holds a byte, as `p[3].x`, and its type. Members may share a byte, so `member` picks one.
    pub fn scalar(&self, block: Block, offset: i64, member: Option<usize>) -> (String, usize) {
        let (name, cells) = match block {
            Block::Object(object) => {
                let object = &self.kernel.objects[object];
                (object.var.to_string(), object.cells.clone())
            }
            Block::Buffer(buffer) => {
                let buffer = &self.snapshot.buffers[buffer];
                let (name, pointer) = self.scalar(buffer.owner.0, buffer.owner.1, None);
                let mut lengths = vec![None];
                if let Shape::Pointer(target) = &self.kernel.layout.types[pointer].shape {
                    lengths.extend_from_slice(&target.lengths);
                }
                (name, Cells { ty: buffer.ty, lengths })
            }
        };
        self.descend(name, &cells, offset, member)
    }

    fn descend(&self, mut name: String, cells: &Cells, offset: i64, wanted: Option<usize>) -> (String, usize) {
        let size = self.snapshot.sizes[cells.ty].max(1);
        let (mut index, offset) = (offset.div_euclid(size), offset.rem_euclid(size));
        let mut subscripts = String::new();
        for length in cells.lengths.iter().skip(1).rev() {
            let length = length.as_ref().and_then(|length| self.call.evaluate(self.kernel, length));
            let Some(length) = length.map(|length| length as i64).filter(|&length| length > 0) else { break };
            subscripts = format!("[{}]{subscripts}", index.rem_euclid(length));
            index = index.div_euclid(length);
        }
        if !cells.lengths.is_empty() {
            name += &format!("[{index}]{subscripts}");
        }
        let Shape::Record(members) = &self.kernel.layout.types[cells.ty].shape else { return (name, cells.ty) };
        let holds = |member: &usize| {
            let place = &self.snapshot.members[*member];
            place.mask.is_empty() && place.bytes.contains(&offset)
        };
        let Some(number) = wanted.filter(|m| members.contains(m)).or_else(|| members.clone().find(holds)) else {
            return (name, cells.ty);
        };
        let member = &self.kernel.layout.members[number];
        let offset = offset - self.snapshot.members[number].bytes.start;
        self.descend(format!("{name}.{}", member.name), &member.cells, offset, wanted)
    }
}
