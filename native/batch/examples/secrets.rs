//! Runs the prime curves on secrets that Valgrind believes to be uninitialised, so that it reports
//! every branch and every address that depends on one. tests/test_constant_time.py drives it.
//!
//! Its argument is a kernel's name, or a control that leaks: `branch` or `index`.
#![allow(unsafe_code)]

use std::hint::black_box;

use pairingd_arithmetic::{AffinePair, Curve, Group, Kernel, assume_adx, multiples::WORTH_A_TABLE};
use pairingd_batch::{
    elements::Elements,
    senders::{Derivation, PointItem, PointsSetup},
    *,
};
use pairingd_encoding::{Encoding, GtFormat, Options, PointFormat, RawPoint, RawScalar};
use pairingd_schemes::sm9::{CiphertextForm, Encrypting, MasterKey, Signing};

/// Enough items for every kernel to use its lanes. One more is left over for the lone path.
fn batch() -> usize {
    Kernel::current().lanes().max(2)
}

fn main() {
    let argument = std::env::args().nth(1).expect("name a kernel, or say branch or index");
    match argument.parse() {
        Ok(Kernel::Portable) => Kernel::Portable.scope(everything),
        Ok(kernel) => {
            select_adx();
            kernel.scope(everything);
        }
        Err(_) => Kernel::Portable.scope(|| leak(&argument)),
    }
}

fn everything() {
    for curve in Curve::ALL {
        if !curve.is_binary() {
            pairings(curve);
            point_forms(curve);
            derived_points(curve);
        }
        // The model is too slow for these under Valgrind, and has no code of its own for them.
        if curve == Curve::Bls12_381 && Kernel::current() != Kernel::IfmaModel {
            long_batches();
        }
        group_operations(curve);
        if curve == Curve::Sm9 {
            sm9_schemes();
        }
        println!("{curve}");
    }
}

fn select_adx() {
    unsafe extern "C" {
        /// Where blst keeps what CPUID told it. Bit 0 is ADX.
        static mut __blst_platform_cap: i32;
    }
    // SAFETY: Valgrind emulates the instructions, and there is no other thread.
    unsafe {
        assume_adx();
        __blst_platform_cap |= 1;
    }
}

/// Makes one of Valgrind's client requests, and gives its answer.
#[cfg_attr(not(target_arch = "x86_64"), allow(unused))]
fn ask_valgrind(request: [usize; 6]) -> usize {
    let mut answer = 0;
    #[cfg(target_arch = "x86_64")]
    // SAFETY: on a processor the sequence changes only the flags.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") request.as_ptr(), inout("rdx") answer, options(nostack),
        );
    }
    answer
}

fn secret(mut bytes: Vec<u8>) -> Vec<u8> {
    const MAKE_MEM_UNDEFINED: usize = 0x4d43_0001;
    ask_valgrind([
        MAKE_MEM_UNDEFINED,
        bytes.as_mut_ptr().expose_provenance(),
        bytes.len(),
        0,
        0,
        0,
    ]);
    bytes
}

/// Fails unless the secret reached these bytes, which shows that Valgrind followed it all the way.
fn assert_secret(bytes: &[u8]) {
    const GET_VBITS: usize = 0x4d43_0008;
    let mut undefined = vec![0u8; bytes.len()];
    let addresses =
        [bytes.as_ptr().expose_provenance(), undefined.as_mut_ptr().expose_provenance()];
    ask_valgrind([GET_VBITS, addresses[0], addresses[1], bytes.len(), 0, 0]);
    assert!(undefined.iter().any(|&bits| bits != 0), "run this under Valgrind's memcheck");
}

fn text(encoding: Encoding, bytes: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    encoding.encode_into(bytes, &mut text);
    text
}

fn secret_text(encoding: Encoding, bytes: &[u8]) -> Option<RawPoint> {
    Some(RawPoint::Text(encoding, secret(text(encoding, bytes))))
}

fn secret_pair(curve: Curve, seed: u64) -> Pair {
    let [g1, g2] =
        Group::ALL.map(|group| secret_text(Encoding::Hex, &samples::point(curve, group, seed)));
    Pair { g1, g2, negate: seed % 2 == 1 }
}

fn value(outcome: Outcome) -> Vec<u8> {
    let Ok(Answer::Value(bytes)) = outcome else { panic!("{outcome:?}") };
    Encoding::ALL.into_iter().for_each(|encoding| assert_secret(&text(encoding, &bytes)));
    bytes
}

fn pairings(curve: Curve) {
    let (pair, other) = (secret_pair(curve, 0), secret_pair(curve, 1));
    let context = Context::new(Options::new(curve), pair.g1.as_ref(), pair.g2.as_ref()).unwrap();
    let shared = [Pair { g1: None, ..other.clone() }, Pair { g2: None, ..other }];
    // Each item has a point of G2 that is walked, and one that is prepared.
    let items = vec![&shared[..]; batch() + 1];
    let values: Vec<_> = context.compute(&items, Want::Value).into_iter().map(value).collect();
    let pieces = [
        context.compute(&[&shared], Want::Piece).remove(0).ok(),
        context.from_card(&values[0], Want::Piece),
    ];
    let pieces = pieces.map(|piece| match piece {
        Some(Answer::Piece(piece)) => piece,
        other => panic!("{other:?}"),
    });
    value(Ok(context.join(&pieces, Want::Value)));
    for &gt_format in GtFormat::offered(curve) {
        let context =
            Context::new(Options { gt_format, ..Options::new(curve) }, None, None).unwrap();
        let results: Vec<_> = values.iter().map(Vec::as_slice).collect();
        for answer in context.from_card_all(&results, Want::Value) {
            value(Ok(answer.unwrap()));
        }
    }
}

/// Enough pairs for affine walks and merged lines, and enough points for a combined subgroup check.
fn long_batches() {
    let curve = Curve::Bls12_381;
    let (options, pair) = (Options::new(curve), secret_pair(curve, 0));
    let context = Context::new(options, None, pair.g2.as_ref()).unwrap();
    let item = [Pair { g2: None, ..pair.clone() }, pair];
    context.compute(&[&item[..]; 64], Want::Value).into_iter().for_each(|each| _ = value(each));
    // With infinity as their partner, the points are only checked.
    let infinity = RawPoint::Bytes(group::combine(curve, Group::G2, &[]).unwrap());
    let context = Context::new(options, None, Some(&infinity)).unwrap();
    assert!(context.compute(&[&vec![item[0].clone(); 240]], Want::Value)[0].is_ok());
}

/// Every form of a point, as far as the coordinates that a card is given.
fn point_forms(curve: Curve) {
    let read = |point_format, [g1, g2]: [Option<RawPoint>; 2]| {
        let context =
            Context::new(Options { point_format, ..Options::new(curve) }, None, None).unwrap();
        let item = vec![Pair { g1, g2, negate: true }; batch() + 1];
        let AffinePair { g1, g2 } = context.for_card(&item).unwrap().remove(0);
        [g1.unwrap(), g2.unwrap()]
    };
    let points = Group::ALL.map(|group| samples::point(curve, group, 2));
    for &format in PointFormat::offered(curve) {
        for (compressed, encoding) in
            [(false, Encoding::Base64), (true, Encoding::Base64), (true, Encoding::Hex)]
        {
            let convert = |group| {
                group::convert_point(
                    curve,
                    group,
                    &points[group as usize],
                    PointFormat::Standard,
                    format,
                    compressed,
                )
            };
            if let [Ok(g1), Ok(g2)] = Group::ALL.map(convert) {
                read(format, [g1, g2].map(|bytes| secret_text(encoding, &bytes)))
                    .iter()
                    .for_each(|c| assert_secret(c));
            }
        }
    }
    let coordinates = read(PointFormat::Standard, points.map(|bytes| Some(RawPoint::Bytes(bytes))));
    let object = |bytes: &Vec<u8>| {
        let number = |bytes| {
            let digits = secret([&b"0x"[..], &text(Encoding::Hex, bytes)].concat());
            // SAFETY: hex is ASCII. Checking that here would branch on the secret.
            unsafe { String::from_utf8_unchecked(digits) }
        };
        let mut x: Vec<String> = bytes.chunks(curve.field_bytes()).map(number).collect();
        Some(RawPoint::Coordinates { y: x.split_off(x.len() / 2), x })
    };
    assert_secret(&read(PointFormat::Standard, coordinates.each_ref().map(object))[1]);
    if curve == Curve::Bls12_381 {
        let padded = |bytes: Vec<u8>| {
            bytes.chunks(48).flat_map(|c| [&[0; 16], c].concat()).collect::<Vec<_>>()
        };
        let eip_2537 = coordinates.map(|bytes| secret_text(Encoding::Hex, &padded(bytes)));
        assert_secret(&read(PointFormat::Standard, eip_2537)[1]);
    }
}

/// Hashing and multiplying, as `/v1/points` and a pair's messages and scalars do them.
fn derived_points(curve: Curve) {
    // The BN curves share all this code, and Valgrind is slow.
    if matches!(curve, Curve::Bn254a | Curve::Sm9) {
        return;
    }
    let hashes = curve == Curve::Bls12_381;
    let hex = || secret([&b"0x"[..], &text(Encoding::Hex, &[0x1d; 32])].concat());
    for &group in if hashes { &Group::ALL[..] } else { &[Group::G1] } {
        let only = |wanted: Group| (group == wanted).then_some(());
        let item = |index: usize| {
            // SAFETY: hex is ASCII. Checking that here would branch on the secret.
            let scalar = Some(RawScalar::Number(unsafe { String::from_utf8_unchecked(hex()) }));
            let [g1_message, g2_message] = Group::ALL.map(|side| {
                only(side).filter(|()| hashes && index < batch()).map(|()| Ok(secret(vec![7; 9])))
            });
            let derivation = Derivation { g1_message, g2_message, scalar };
            PointItem { g1: None, g2: None, derivation }
        };
        let shared = secret_text(Encoding::Hex, &samples::point(curve, group, 3));
        let [g1, g2] = Group::ALL.map(|side| only(side).and(shared.clone()));
        let setup = PointsSetup { g1, g2, dst: Some(b"tag".to_vec()), compress: hashes };
        // On BLS12-381, enough items multiply the shared point of G1 to earn it a table.
        let (count, computed) = match (hashes, group) {
            (true, Group::G1) => (batch() + WORTH_A_TABLE, batch() + 1),
            _ => (batch(), batch()),
        };
        let work = senders::points(Options::new(curve), setup, (0..count).map(item).collect());
        work.unwrap().compute(0..computed).into_iter().for_each(|outcome| _ = value(outcome));
    }
    let elements = Elements { curve, group: Group::G1, format: PointFormat::Standard };
    let sum = elements.combine(&[(&elements.generator(), &secret(vec![0xe7; 40]))]);
    assert_secret(&sum.standard_bytes());
}

fn group_operations(curve: Curve) {
    let scalar = secret(vec![0x5a, 0x03, 0xf0]);
    assert_secret(&group::invert_scalar(curve, &scalar).unwrap());
    for group in Group::ALL {
        let point = secret(pairingd_encoding::generator(curve, group));
        let multiple = group::multiply(curve, group, &point, &scalar).unwrap();
        assert_secret(&group::add(curve, group, &multiple, &point).unwrap());
    }
    let one = secret(group::gt_combine(curve, &[], GtFormat::Standard).unwrap());
    assert_secret(&group::gt_power(curve, &one, &scalar, GtFormat::Standard).unwrap());
    if !curve.is_binary() {
        let long =
            pairingd_arithmetic::scalar::reduce_nonzero(&secret(vec![0xe7; 48]), &curve.order());
        let terms = vec![(&one[..], &long[..]); batch()];
        assert_secret(&group::gt_power_all(curve, &terms, GtFormat::Standard).unwrap()[0]);
    }
}

/// Every key here comes from a secret master key. The random numbers are the system's, and so are
/// not marked, but they take the same paths as the secret scalars of extraction and of `gt_powers`.
fn sm9_schemes() {
    let master = || secret(vec![0x5a; 32]);
    let signing = MasterKey::<Signing>::from_bytes(&master()).unwrap();
    let signer = signing.extract(&[&b"Alice"[..]; WORTH_A_TABLE]).unwrap().remove(0);
    let signature = signer.sign(&[b"message"]).remove(0);
    assert_secret(&pairingd_schemes::points::uncompressed(&signature.s));

    let master_key = MasterKey::<Encrypting>::from_bytes(&master()).unwrap();
    let key = master_key.extract(&[b"Bob"]).unwrap().remove(0);
    let message = secret(vec![7; 20]);
    let sealed = master_key.public_key().encrypt(&[(b"Bob", &message)], CiphertextForm::Bare);
    assert_secret(&sealed.unwrap()[0][97..]);
    // A ciphertext that arrives is public, so it is made from an unmarked copy of the master key.
    let sender = MasterKey::<Encrypting>::from_bytes(&[0x5a; 32]).unwrap();
    let sealed = sender.public_key().encrypt(&[(b"Bob", b"message")], CiphertextForm::Der).unwrap();
    assert_secret(&key.decryption(&[&sealed[0]], false).unwrap().open().remove(0).unwrap());

    let (one, scalar) = (group::gt_combine(Curve::Sm9, &[], GtFormat::Standard).unwrap(), master());
    let scalars = [&scalar[..]; WORTH_A_TABLE];
    assert_secret(&group::gt_powers(Curve::Sm9, &one, &scalars, GtFormat::Standard).unwrap()[0]);
}

/// Misuses one byte of a pairing of secret points.
fn leak(control: &str) {
    let context = Context::new(Options::new(Curve::Bn254), None, None).unwrap();
    let byte = value(context.compute(&[&[secret_pair(Curve::Bn254, 0)]], Want::Value).remove(0))[9];
    if control == "index" {
        black_box(black_box(&[0u8; 256])[usize::from(byte)]);
    } else if byte < 128 {
        println!("small");
    }
}
