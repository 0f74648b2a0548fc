//! An authority's public file.

use std::{
    collections::HashSet,
    num::{NonZeroU8, NonZeroU16},
    str::FromStr,
};

use pairingd_arithmetic::pairing::Checked;
use serde::{Deserialize, Serialize};

use super::{
    error::{Error, Kind},
    public_key::PublicKey,
    share::{self, Share},
};
use crate::{
    bls::{G1, Scalar},
    points,
};

const FORMAT: &str = "pairingd-authority";
const VERSION: u32 = 1;

/// One of those that hold a share.
#[derive(Clone)]
pub struct Server {
    /// Its share times G.
    pub(super) point: Checked<G1>,
    /// Where it answers, with no slash at the end. `None` if keys are only issued by hand.
    pub url: Option<String>,
}

/// Whoever issues keys: some servers, of which a threshold must take part.
#[derive(Clone)]
pub struct Authority {
    public_key: PublicKey,
    threshold: u8,
    servers: Vec<Server>,
}

#[derive(Deserialize)]
struct Heading {
    format: String,
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct File {
    format: String,
    version: u32,
    public_key: String,
    epoch_days: NonZeroU16,
    threshold: u8,
    servers: Vec<FileServer>,
}

#[derive(Serialize, Deserialize)]
struct FileServer {
    public_key: String,
    url: Option<String>,
}

impl Authority {
    /// Draws a secret, and deals a share for each URL or lack of one. The secret is then forgotten.
    ///
    /// # Errors
    /// If the numbers do not go together, or a URL is bad.
    pub fn deal(
        urls: Vec<Option<String>>,
        threshold: u8,
        epoch_days: NonZeroU16,
    ) -> Result<(Self, Vec<Share>), Error> {
        let (secret, generator) = (Scalar::random(), points::generator());
        let scalars = share::deal(&secret, count(urls.len())?, threshold);
        let points = points::multiples(&generator, &scalars);
        let servers = points.into_iter().zip(urls).map(|(point, url)| Server { point, url });
        let public_key = PublicKey::new(points::multiply(&generator, &secret), epoch_days);
        let authority = public_key.fingerprint();
        let numbers = (1..=u8::MAX).filter_map(NonZeroU8::new);
        let shares =
            numbers.zip(scalars).map(|(number, scalar)| Share { authority, number, scalar });
        Ok((Self::new(public_key, threshold, servers.collect())?, shares.collect()))
    }

    fn new(public_key: PublicKey, threshold: u8, mut servers: Vec<Server>) -> Result<Self, Error> {
        let count = count(servers.len())?;
        if !(1..=count).contains(&threshold) {
            let cause = format!("the threshold must be from 1 to the number of shares, {count}");
            return Err(Kind::BadKey.because(cause));
        }
        let mut seen = HashSet::new();
        for url in servers.iter_mut().filter_map(|server| server.url.as_mut()) {
            *url = plain_url(url)?;
            // A program's token is tied to its server by nothing but the URL.
            if !seen.insert(url.to_ascii_lowercase()) {
                return Err(Kind::BadKey.because(format!("two servers have the URL {url}")));
            }
        }
        Ok(Self { public_key, threshold, servers })
    }

    /// What senders need.
    pub fn public_key(&self) -> &PublicKey {
        &self.public_key
    }

    /// How many shares make a key.
    pub fn threshold(&self) -> u8 {
        self.threshold
    }

    /// The servers, in the order of their shares.
    pub fn servers(&self) -> &[Server] {
        &self.servers
    }

    pub(super) fn server(&self, number: NonZeroU8) -> Option<&Server> {
        self.servers.get(usize::from(number.get()) - 1)
    }

    /// # Errors
    /// Unless this authority dealt the share.
    pub fn check(&self, share: &Share) -> Result<(), Error> {
        let (number, theirs, ours) = (share.number, share.authority, self.public_key.fingerprint());
        if theirs != ours {
            let cause = format!("share {number} is of the authority {theirs}, not of {ours}");
            return Err(Kind::BadKey.because(cause));
        }
        let point =
            points::compressed(&points::multiply::<G1, _>(&points::generator(), &share.scalar));
        if self.server(number).is_none_or(|server| points::compressed(&server.point) != point) {
            let cause = format!("share {number} does not match server {number} of the authority");
            return Err(Kind::BadKey.because(cause));
        }
        Ok(())
    }

    /// The text of its file.
    pub fn to_json(&self) -> String {
        let spelt = |point: &Checked<G1>| hex::encode(points::compressed(point));
        let server = |server: &Server| FileServer {
            public_key: spelt(&server.point),
            url: server.url.clone(),
        };
        let file = File {
            format: FORMAT.into(),
            version: VERSION,
            public_key: spelt(&self.public_key.point),
            epoch_days: self.public_key.epoch_days().try_into().expect("not 0"),
            threshold: self.threshold,
            servers: self.servers.iter().map(server).collect(),
        };
        serde_json::to_string_pretty(&file).expect("plain data") + "\n"
    }
}

impl FromStr for Authority {
    type Err = Error;

    fn from_str(json: &str) -> Result<Self, Error> {
        let json = json.trim_start_matches('\u{feff}');
        let refuse = |cause: String| Kind::BadKey.because(cause);
        let malformed = |error| refuse(format!("this is not an authority's public file: {error}"));
        match serde_json::from_str(json).map_err(malformed)? {
            Heading { format, .. } if format != FORMAT => {
                return Err(refuse(format!("this file's format is not {FORMAT}")));
            }
            Heading { version: VERSION, .. } => {}
            _ => return Err(refuse("this authority's file is from a newer pairingd".into())),
        }
        let file: File = serde_json::from_str(json).map_err(malformed)?;
        count(file.servers.len())?;
        let point = |text: &str| {
            let bytes = hex::decode(text).map_err(|_| refuse("a public_key is not hex".into()))?;
            points::read(&bytes).map_err(|error| refuse(format!("a public_key {error}")))
        };
        let server =
            |FileServer { public_key, url }| Ok(Server { point: point(&public_key)?, url });
        let servers = file.servers.into_iter().map(server).collect::<Result<_, Error>>()?;
        Self::new(
            PublicKey::new(point(&file.public_key)?, file.epoch_days),
            file.threshold,
            servers,
        )
    }
}

fn count(servers: usize) -> Result<u8, Error> {
    let count = u8::try_from(servers).ok().filter(|&count| count > 0);
    count.ok_or_else(|| Kind::BadKey.because("an authority has from 1 to 255 shares"))
}

fn plain_url(url: &str) -> Result<String, Error> {
    let url = url.trim().trim_end_matches('/');
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !b"@?#\\".contains(&byte);
    match url.strip_prefix("https://").or_else(|| url.strip_prefix("http://")) {
        Some(rest) if !rest.starts_with(['/', ':']) && rest.bytes().all(is_plain) => Ok(url.into()),
        _ => Err(Kind::BadKey
            .because("a server's URL is https:// or http:// and a host, with no user or query")),
    }
}
