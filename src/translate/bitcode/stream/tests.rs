//! Whatever the writer is given, the reader gives back.

use fastrand::Rng;

use super::*;

#[derive(Debug, PartialEq)]
struct Event(Entry, Vec<u64>, Vec<u8>);

const BLOCK: u32 = 9;
const CODES: u32 = 3;

fn random_scalar(rng: &mut Rng) -> Encoding {
    match rng.u8(..3) {
        0 => Encoding::Fixed(rng.u32(1..=32)),
        1 => Encoding::Vbr(rng.u32(2..=32)),
        _ => Encoding::Char6,
    }
}

fn random_encodings(rng: &mut Rng) -> Vec<Encoding> {
    let mut encodings: Vec<_> = (0..rng.u8(..3)).map(|_| random_scalar(rng)).collect();
    match rng.u8(..3) {
        0 => encodings.extend([Encoding::Array, random_scalar(rng)]),
        1 => encodings.push(Encoding::Literal(rng.u64(..2))),
        _ => {}
    }
    encodings
}

fn random_operands(rng: &mut Rng) -> Vec<u64> {
    let count = rng.u8(..5);
    let mut operand =
        || if rng.bool() { rng.alphanumeric() as u64 } else { rng.u64(..) >> rng.u32(..64) };
    (0..count).map(|_| operand()).collect()
}

fn write_block(
    rng: &mut Rng,
    writer: &mut BitWriter,
    inherited: &[AbbrevId],
    depth: u32,
    events: &mut Vec<Event>,
) {
    writer.enter(BLOCK, rng.u32(6..=32));
    events.push(Event(Entry::Block(BLOCK), vec![], vec![]));
    let mut abbrevs = inherited.to_vec();
    for _ in 0..rng.u8(..40) {
        let (code, operands) = (rng.u32(..CODES), random_operands(rng));
        match rng.u8(..12) {
            0 if depth > 0 => write_block(rng, writer, inherited, depth - 1, events),
            1 | 2 => abbrevs.push(writer.define(code, &random_encodings(rng))),
            3 => {
                let blob: Vec<u8> = (0..rng.u8(..9)).map(|_| rng.u8(..)).collect();
                writer.blob(code, &operands, &blob);
                events.push(Event(Entry::Record(code), operands, blob));
            }
            _ => {
                writer.abbreviated(&abbrevs, code, &operands);
                events.push(Event(Entry::Record(code), operands, vec![]));
            }
        }
    }
    writer.leave();
    events.push(Event(Entry::End, vec![], vec![]));
}

#[test]
fn random_streams_round_trip() {
    let mut short_records = 0;
    for seed in 0..300 {
        let (mut rng, mut writer, mut events) = (Rng::with_seed(seed), BitWriter::new(&[]), vec![]);
        writer.enter_block_info();
        let inherited: Vec<_> = (0..CODES)
            .map(|code| writer.define_for(BLOCK, code, &random_encodings(&mut rng)))
            .collect();
        writer.leave();
        write_block(&mut rng, &mut writer, &inherited, 3, &mut events);
        let bytes = writer.finish();

        let mut reader = BitReader::new(&bytes, 0);
        let mut buffer = Operands::default();
        for event in events {
            let mut room = [0; 4];
            let short = reader.short_record();
            let short = short.and_then(|it| Some((it.code, it.into_slice(&mut room)?)));
            let pair = reader.short_record().and_then(|it| it.exactly::<2>());
            let entry = reader.next(&mut buffer).unwrap();
            if let Some((code, (operands, end))) = short {
                let read = (entry, &buffer[..], reader.position());
                assert_eq!((Entry::Record(code), operands, end.0), read, "seed {seed}");
                short_records += 1;
            }
            if let Some((operands, end)) = pair {
                assert_eq!((&operands[..], end.0), (&buffer[..], reader.position()), "seed {seed}");
            }
            let is_record = matches!(entry, Entry::Record(_));
            let operands = if is_record { buffer.to_vec() } else { Vec::new() };
            if let Entry::Block(_) = entry {
                reader.enter().unwrap();
            }
            assert_eq!(Event(entry, operands, reader.take_blob().to_vec()), event, "seed {seed}");
        }
        assert_eq!(reader.remaining(), 0);
    }
    assert!(short_records > 1000, "{short_records}");
}

#[test]
fn a_count_past_the_block_is_refused_before_anything_is_allocated() {
    let mut writer = BitWriter::new(&[]);
    writer.enter(BLOCK, width::OPERAND);
    [builtin::UNABBREVIATED, 1, u64::MAX].into_iter().for_each(|n| writer.vbr(n, width::OPERAND));
    writer.leave();
    let bytes = writer.finish();

    let (mut reader, mut operands) = (BitReader::new(&bytes, 0), Operands::default());
    assert_eq!(reader.next(&mut operands).unwrap(), Entry::Block(BLOCK));
    reader.enter().unwrap();
    assert!(reader.next(&mut operands).unwrap_err().message().contains("more operands"));
    assert!(operands.is_empty());
}

#[test]
fn a_run_has_the_bits_of_its_fields_written_one_by_one() {
    fn check<const WIDTH: u32>(value: u64) {
        let mut expected = BitWriter::new(&[]);
        expected.vbr(value, WIDTH);
        let mut actual = BitWriter::new(&[]);
        let chunks = (value | 1).ilog2() / (WIDTH - 1) + 1;
        let fits = actual.runs([Run::default().vbr::<WIDTH>(value)], std::iter::empty()).is_some();
        assert_eq!(fits, chunks <= 8 && chunks * WIDTH <= 56, "{value:#x} in chunks of {WIDTH}");
        assert!(!fits || actual.finish() == expected.finish(), "{value:#x} in chunks of {WIDTH}");
    }
    let mut rng = Rng::with_seed(1);
    for _ in 0..2000 {
        let value = rng.u64(..) >> rng.u32(..64);
        for check in [check::<3>, check::<4>, check::<6>, check::<7>, check::<8>, check::<10>] {
            check(value);
        }
    }
}
