//! What the JIT knows of a compiled module, behind the end of its object, where no reader of the
//! object looks.
//!
//! After the object come the fields, the object's length, a checksum of all that, and a mark.

use super::prepare::Description;
use super::routines::Routine;
use super::signature::Signature;
use crate::error::{Result, fail};
use crate::{Target, version};

const MARK: &[u8] = b"llvm-compat JIT";
/// It follows the mark. Objects of another version are refused.
const VERSION: u8 = 1;

pub(super) struct Writer<'a>(&'a mut Vec<u8>);

impl Writer<'_> {
    pub fn number(&mut self, number: u64) {
        self.0.extend(number.to_le_bytes());
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64);
        self.0.extend(bytes);
    }
}

pub(super) struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub fn number(&mut self) -> Option<u64> {
        let (word, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(u64::from_le_bytes(*word))
    }

    fn bytes(&mut self) -> Option<&'a [u8]> {
        let len = self.number()?.try_into().ok()?;
        self.0.split_off(..len)
    }

    fn text(&mut self) -> Option<&'a str> {
        str::from_utf8(self.bytes()?).ok()
    }

    pub fn list<T, C: FromIterator<T>>(
        &mut self,
        item: impl Fn(&mut Self) -> Option<T>,
    ) -> Option<C> {
        (0..self.number()?).map(|_| item(self)).collect()
    }
}

/// FNV-1a, which unlike the standard library's hash stays the same from one Rust to the next.
fn checksum(bytes: &[u8]) -> u64 {
    let step = |sum: u64, &byte| (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, step)
}

pub(super) fn append(object: &mut Vec<u8>, description: &Description, target: &Target) {
    let len = object.len();
    let mut out = Writer(object);
    out.number(version().major().into());
    for text in [target.cpu(), target.features(), &description.name] {
        out.bytes(text.as_bytes());
    }
    let mut signatures: Vec<_> = description.signatures.iter().collect();
    signatures.sort_by_key(|(name, _)| *name);
    out.number(signatures.len() as u64);
    for (name, signature) in signatures {
        out.bytes(name);
        signature.write(&mut out);
    }
    out.number(description.routines.len() as u64);
    for routine in &description.routines {
        out.number(routine.priority as u64);
        out.number(routine.is_destructor.into());
        out.bytes(routine.key.as_deref().unwrap_or_default());
    }
    out.number(len as u64);
    out.number(checksum(out.0));
    object.extend(MARK);
    object.push(VERSION);
}

/// Gives the object alone, and its description if it has one that fits the JIT's target.
#[track_caller]
pub(super) fn split<'a>(
    file: &'a [u8],
    target: &Target,
) -> Result<(&'a [u8], Option<Description>)> {
    let marked = file.split_last().and_then(|(&last, rest)| Some((rest.strip_suffix(MARK)?, last)));
    let Some((contents, format)) = marked else { return Ok((file, None)) };
    if format != VERSION {
        fail!(Unsupported, "the object is from another version of llvm-compat; compile it again");
    }
    let read = || {
        let (checked, sum) = contents.split_last_chunk()?;
        (checksum(checked) == u64::from_le_bytes(*sum)).then_some(())?;
        let (rest, len) = checked.split_last_chunk()?;
        let (object, fields) = rest.split_at_checked(u64::from_le_bytes(*len).try_into().ok()?)?;
        let mut fields = Reader(fields);
        let host = fields.number()?;
        Some((object, host, fields.text()?, fields.text()?, read_description(&mut fields)?))
    };
    let Some((object, host, cpu, features, description)) = read() else {
        fail!(InvalidArgument, "the object is damaged: it has changed since the JIT compiled it");
    };
    // Releases differ in how they pass and align types such as `half` and `i128`.
    if host != u64::from(version().major()) {
        fail!(Unsupported, "the object is from LLVM {host}, not {}; compile it again", version());
    }
    if let Some(lack) = first_lack(cpu, features, target) {
        let name = &description.name;
        fail!(
            Unsupported.of_construct(&lack),
            "the object of module `{name}` is for `{lack}`, which this JIT is not"
        );
    }
    Ok((object, Some(description)))
}

fn read_description(fields: &mut Reader<'_>) -> Option<Description> {
    let name = fields.text()?.into();
    let signatures = fields.list(|it| Some((it.bytes()?.into(), Signature::read(it)?)))?;
    let routines = fields.list(|it| {
        let (priority, is_destructor) = (it.number()? as i64, it.number()? != 0);
        let key = Some(it.bytes()?.to_vec()).filter(|key| !key.is_empty());
        Some(Routine { priority, is_destructor, key })
    })?;
    Some(Description { name, signatures, routines })
}

/// The CPU or a feature that code may have used, and that the target does not promise.
fn first_lack(cpu: &str, features: &str, target: &Target) -> Option<String> {
    if !cpu.is_empty() && cpu != target.cpu() {
        return Some(cpu.into());
    }
    let has = |list: &str, feature: &str| list.split(',').any(|listed| listed == feature);
    let mut added = features.split(',').filter(|feature| feature.starts_with('+'));
    // A CPU may imply what the target has turned off.
    let mut removed =
        target.features().split(',').filter(|it| it.starts_with('-') && !cpu.is_empty());
    let lack = added.find(|feature| !has(target.features(), feature));
    lack.or_else(|| removed.find(|feature| !has(features, feature)))
        .map(|it| format!("+{}", &it[1..]))
}
