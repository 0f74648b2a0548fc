//! The kinds of engine that the driver knows. A new one is a file here and a line in `ENGINES`.

mod binary;
mod codec;
mod prime;

use pairingd_arithmetic::Curve;

pub use self::codec::{Codec, Frame, Sequence};
use crate::image::Image;

/// Makes an engine's codec for one program, or says why the image does not suit it.
type Constructor = fn(Curve, &Image, bool) -> Result<Box<dyn Codec>, String>;

/// Each engine, under the name that its cards report.
const ENGINES: &[(&str, Constructor)] =
    &[("binary", |curve, image, _| binary::new(curve, image)), ("prime", prime::new)];

/// The codec of the engine called `name`, for the program in `image`. `digests` says whether the
/// card's shell can hash a reply.
pub fn codec(
    name: &str,
    curve: Curve,
    image: &Image,
    digests: bool,
) -> Result<Box<dyn Codec>, String> {
    let known = ENGINES.iter().find(|(known, _)| *known == name);
    let (_, construct) = known.ok_or_else(|| format!("this driver has no engine called {name}"))?;
    construct(curve, image, digests)
}
