use std::borrow::Borrow;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use fastrand::Rng;
use sievelet_snapshot::guava::{Bloom, Error, Key, Shape, Strategy};
use tempfile::TempDir;

use crate::support::{in_tests, recipe, skip, tools};

const JARS: [&str; 2] = [
    "/usr/share/java/guava.jar",
    "/usr/share/java/guava/guava.jar",
];
const STORED: usize = 20_000;
/// For each funnel, of which there are four.
const QUERIES: usize = 250_000;

/// Real Guava: see Oracle.java.
struct Oracle {
    jar: PathBuf,
    folder: TempDir,
}

impl Oracle {
    fn find() -> Option<Self> {
        let chosen = env::var_os("GUAVA_JAR").map(PathBuf::from);
        let jar = chosen
            .into_iter()
            .chain(JARS.map(PathBuf::from))
            .find(|jar| jar.is_file());
        let Some(jar) = jar.filter(|_| tools::succeeds(Command::new("javac").arg("-version")))
        else {
            skip::without("a JDK or Guava (libguava-java, or GUAVA_JAR)");
            return None;
        };
        let folder = TempDir::new().unwrap();
        Some(Self { jar, folder })
    }

    fn give(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.folder.path().join(name), bytes).unwrap();
    }

    fn give_lines(&self, name: &str, lines: impl IntoIterator<Item = String>) {
        self.give(
            name,
            lines
                .into_iter()
                .map(|line| line + "\n")
                .collect::<String>(),
        );
    }

    fn run(&self, jobs: impl IntoIterator<Item = String>) {
        self.give_lines("jobs", jobs);
        let mut java = Command::new("java");
        java.arg("-cp")
            .arg(&self.jar)
            .arg(in_tests("suite/Oracle.java"));
        tools::output(java.arg(self.folder.path()));
    }

    fn take(&self, name: &str) -> Vec<u8> {
        fs::read(self.folder.path().join(name)).unwrap()
    }
}

fn empty(shape: Shape) -> Bloom<Vec<u8>> {
    Bloom::with_buffer(shape, vec![0xAA; shape.byte_len()]).unwrap()
}

/// Each side builds a filter, with each strategy, and answers queries from the other's.
fn agrees_with_guava<K: Key + ?Sized, Owned: Borrow<K>>(
    funnel: &str,
    edges: Vec<Owned>,
    random: impl Fn(&mut Rng) -> Owned,
    show: impl Fn(&Owned) -> String,
) {
    let Some(oracle) = Oracle::find() else {
        return;
    };
    let mut rng = Rng::with_seed(31);
    let more = std::iter::repeat_with(|| random(&mut rng));
    let queries: Vec<Owned> = edges.into_iter().chain(more).take(QUERIES).collect();
    let stored = &queries[..STORED];
    oracle.give_lines("stored", stored.iter().map(&show));
    oracle.give_lines("queries", queries.iter().map(&show));

    // Guava no longer creates the old strategy, but goes on with a filter that has it.
    let new = empty(Shape::with_rate(STORED as u64, 0.02).unwrap()).into_buffer();
    let old = [&[Strategy::Murmur128Mitz32 as u8], &new[1..]].concat();
    oracle.give("old.empty", &old);
    let mut jobs = vec![format!("create {STORED} 0.02 new.empty")];
    let built = [("new", new), ("old", old)].map(|(name, bytes)| {
        let mut ours = Bloom::parse(bytes).unwrap();
        let puts: Vec<u8> = stored
            .iter()
            .map(|key| ours.insert(key.borrow()).into())
            .collect();
        oracle.give(&format!("{name}.ours"), ours.as_bytes());
        jobs.push(format!(
            "put {funnel} {name}.empty stored {name}.theirs {name}.puts"
        ));
        jobs.push(format!("ask {funnel} {name}.ours queries {name}.answers"));
        (name, ours, puts)
    });
    oracle.run(jobs);

    for (name, ours, puts) in built {
        let theirs = Bloom::parse(oracle.take(&format!("{name}.theirs"))).unwrap();
        assert!(
            theirs.as_bytes() == ours.as_bytes(),
            "{name}: the bytes differ"
        );
        assert!(
            oracle.take(&format!("{name}.puts")) == puts,
            "{name}: `put` differs"
        );
        let answers: Vec<u8> = queries
            .iter()
            .map(|key| theirs.contains(key.borrow()).into())
            .collect();
        assert!(
            oracle.take(&format!("{name}.answers")) == answers,
            "{name}: the answers differ"
        );
        assert!(!answers[..STORED].contains(&0));
        assert!(answers[STORED..].contains(&0) && answers[STORED..].contains(&1));
    }
}

#[test]
fn integers_agree_with_guava() {
    let edges = vec![0, -1, i32::MIN, i32::MAX];
    agrees_with_guava::<i32, _>("integer", edges, |rng| rng.i32(..), i32::to_string);
}

#[test]
fn longs_agree_with_guava() {
    let edges = vec![0, -1, i64::MIN, i64::MAX];
    agrees_with_guava::<i64, _>("long", edges, |rng| rng.i64(..), i64::to_string);
}

#[test]
fn strings_agree_with_guava() {
    let edges = ["", "a", "señal", "節點", "📡", "\0"]
        .map(String::from)
        .to_vec();
    let alphabets = [' '..='~', 'À'..='ӿ', '一'..='龥', '🌀'..='🗿'];
    let random = |rng: &mut Rng| {
        let length = rng.usize(1..20);
        let letter = |_| {
            let alphabet = rng.choice(&alphabets).unwrap();
            rng.char(alphabet.clone())
        };
        (0..length).map(letter).collect()
    };
    agrees_with_guava::<str, _>("string", edges, random, String::clone);
}

#[test]
fn bytes_agree_with_guava() {
    let edges = (0..50)
        .flat_map(|length| [vec![0; length], vec![0xFF; length]])
        .collect();
    let random = |rng: &mut Rng| (0..rng.usize(1..50)).map(|_| rng.u8(..)).collect();
    let hexadecimal = |key: &Vec<u8>| key.iter().map(|byte| format!("{byte:02x}")).collect();
    agrees_with_guava::<[u8], _>("bytes", edges, random, hexadecimal);
}

#[test]
fn sizes_agree_with_guava() {
    let Some(oracle) = Oracle::find() else {
        return;
    };
    let mut rng = Rng::with_seed(4);
    let rates = [
        0.0,
        1e-90,
        1e-30,
        1e-9,
        0.001,
        0.01,
        0.03,
        0.5,
        0.7,
        0.99,
        1.0,
        f64::NAN,
    ];
    let mut cases: Vec<_> = [0, 1, 2, 3, 10, 1_000]
        .iter()
        .flat_map(|&keys| rates.map(|rate| (keys, rate)))
        .collect();
    cases.extend([(1_000_000, 0.01), (1 << 40, 0.01)]);
    cases.extend((0..1_000).map(|round| (rng.u64(1..20_000) >> (round % 12), rng.f64().powi(4))));
    let job = |(index, (keys, rate))| format!("create {keys} {rate:e} {index}");
    oracle.run(cases.iter().copied().enumerate().map(job));
    // Whichever release this is, it must follow one rule throughout.
    let telling = cases.iter().position(|&case| case == (1, 0.01)).unwrap();
    let rule = match oracle.take(&telling.to_string())[1] {
        6 => Shape::with_rate,
        _ => Shape::with_probes_by_rate,
    };
    for (index, (keys, rate)) in cases.into_iter().enumerate() {
        let ours = rule(keys, rate).map_or(Vec::new(), |shape| empty(shape).into_buffer());
        assert!(
            ours == oracle.take(&index.to_string()),
            "{keys} keys at {rate}"
        );
    }
}

#[test]
fn each_rule_gives_the_probes_of_its_releases() {
    // Keys, rate, and the probes in Guava 33.2.1 and in 33.4.8.
    for (keys, rate, earlier, later) in [
        (1, 0.01, 6, 7),
        (2, 0.005, 8, 8),
        (1, 1e-9, 30, 30),
        (10, 0.022, 5, 6),
        (100, 0.0442, 4, 4),
        (1_000, 0.01, 7, 7),
    ] {
        let [by_size, by_rate] =
            [Shape::with_rate, Shape::with_probes_by_rate].map(|rule| rule(keys, rate).unwrap());
        assert_eq!((by_size.probes(), by_rate.probes()), (earlier, later));
        assert_eq!(by_size.bits(), by_rate.bits());
    }
}

fn golden() -> Vec<u8> {
    fs::read(in_tests("golden/guava/longs.bin")).unwrap()
}

#[test]
fn the_golden_file_and_unions_are_guava_s() {
    let Some(oracle) = Oracle::find() else {
        return;
    };
    let mut ours = empty(Shape::with_rate(recipe::KEYS.into(), 0.01).unwrap());
    ours.insert(&7_u64);
    oracle.give("ours", ours.as_bytes());
    oracle.give_lines(
        "keys",
        (0..recipe::KEYS).map(|index| (recipe::key(index) as i64).to_string()),
    );
    let jobs = [
        "create 100 0.01 empty",
        "put long empty keys golden puts",
        "union ours golden both",
    ];
    oracle.run(jobs.map(String::from));
    assert_eq!(oracle.take("golden"), golden());
    ours.union(&Bloom::parse(golden()).unwrap()).unwrap();
    assert_eq!(oracle.take("both"), ours.as_bytes());
}

#[test]
fn the_golden_file_is_read_at_any_alignment_and_written_alike() {
    let keys = || (0..recipe::KEYS).map(recipe::key);
    for offset in 0..8 {
        let flash = [vec![0; offset], golden(), vec![0xFF; 3]].concat();
        let theirs = Bloom::parse(&flash[offset..]).unwrap();
        assert!(keys().all(|key| theirs.contains(&key)));
        assert_eq!(theirs.as_bytes(), golden());
    }
    let mut ours = empty(Shape::with_rate(recipe::KEYS.into(), 0.01).unwrap());
    assert!(ours.insert(&recipe::key(0)));
    assert!((1..=7).contains(&ours.bits_set()));
    keys().for_each(|key| _ = ours.insert(&key));
    assert_eq!(ours.as_bytes(), golden());
}

#[test]
fn bad_input_is_named() {
    let good = golden();
    let refusal = |bytes: &[u8]| Bloom::parse(bytes).unwrap_err();
    for found in 0..good.len() {
        let needed = if found < 6 { 6 } else { good.len() };
        assert_eq!(refusal(&good[..found]), Error::TooShort { needed, found });
    }
    assert_eq!(refusal(&[2, 7, 0, 0, 0, 1]), Error::UnknownStrategy(2));
    for header in [
        [1, 0, 0, 0, 0, 1],
        [1, 7, 0, 0, 0, 0],
        [1, 7, 0x80, 0, 0, 1],
    ] {
        assert_eq!(refusal(&header), Error::InvalidShape);
    }
    let (needed, found) = (6 + (1 << 31), 6);
    assert_eq!(
        refusal(&[1, 7, 0x10, 0, 0, 0]),
        Error::TooShort { needed, found }
    );

    let (expected, found) = (Shape::new(15, 6).unwrap(), Shape::new(15, 7).unwrap());
    let mut ours = empty(expected);
    assert_eq!(
        ours.union(&Bloom::parse(good).unwrap()),
        Err(Error::OtherShape { expected, found })
    );
    assert_eq!(ours.bits_set(), 0);
    let too_small = Error::BufferTooSmall {
        needed: 126,
        found: 125,
    };
    assert_eq!(
        Bloom::with_buffer(expected, [0; 125]).unwrap_err(),
        too_small
    );
}

#[test]
fn it_is_extended_compared_and_cleared_as_the_other_filters_are() {
    let empty = empty(Shape::with_rate(10, 0.01).unwrap());
    let (mut extended, mut inserted) = (empty.clone(), empty.clone());
    extended.extend([3_i32, 5]);
    assert!(inserted.insert(&3_i32) && extended != inserted && inserted.insert(&5_i32));
    assert_eq!(extended, Bloom::parse(inserted.as_bytes()).unwrap());
    extended.clear();
    assert_eq!(extended, empty);
}
