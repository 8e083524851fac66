//! Why a coordinator's certificate was refused, and what mends it.

use std::time::{Duration, UNIX_EPOCH};

use rustls::{CertificateError, pki_types::UnixTime};

use crate::retry::Obstacle;

const CLOCK: &str = "check this machine's clock with `date -u`";
const NAME_OPTION: &str = "-addext subjectAltName=DNS:HOST";

pub(crate) fn obstacle(error: &rustls::Error) -> Option<Obstacle> {
    let rustls::Error::InvalidCertificate(error) = error else { return None };
    // A clock gets set and a certificate renewed, but no amount of waiting makes one trusted.
    let untimely = untimely(error);
    Some(Obstacle {
        is_passing: untimely.is_some(),
        advice: untimely.unwrap_or_else(|| unfit(error)),
    })
}

fn untimely(error: &CertificateError) -> Option<String> {
    let date = |time: &UnixTime| {
        humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(time.as_secs()))
    };
    let early = |when: &str| {
        format!(
            "its certificate is not valid yet{when}; {CLOCK}, and that of the machine that made it"
        )
    };
    let late = |when: &str| {
        format!(
            "its certificate has expired{when}; {CLOCK}, and if that is right, renew the certificate"
        )
    };
    Some(match error {
        CertificateError::NotValidYet => early(""),
        CertificateError::NotValidYetContext { not_before, .. } => {
            early(&format!(" (only from {})", date(not_before)))
        }
        CertificateError::Expired => late(""),
        CertificateError::ExpiredContext { not_after, .. } => {
            late(&format!(" (at {})", date(not_after)))
        }
        _ => return None,
    })
}

fn unfit(error: &CertificateError) -> String {
    let detail = match error {
        CertificateError::Other(other) => other.0.downcast_ref::<webpki::Error>(),
        _ => None,
    };
    match (error, detail) {
        // An authority that was made anew has the old name, and so only the signature is wrong.
        (CertificateError::UnknownIssuer | CertificateError::BadSignature, _) => {
            "its certificate comes from an issuer that is not trusted here; give --tls-ca the \
             issuer's certificate, or the coordinator's own if that is self-signed"
                .into()
        }
        (CertificateError::NotValidForNameContext { expected, presented }, _) => {
            let name = expected.to_str();
            let kind = if name.parse::<std::net::IpAddr>().is_ok() { "IP" } else { "DNS" };
            let names = if presented.is_empty() { "no host".into() } else { presented.join(", ") };
            format!(
                "its certificate is not for {name}: it names {names}; use an address that it names, \
                 or make it again with `-addext subjectAltName={kind}:{name}`"
            )
        }
        (_, Some(webpki::Error::CaUsedAsEndEntity)) => format!(
            "its certificate is an authority's, which is what a plain `openssl req -x509` makes; \
             make it again with `-addext basicConstraints=critical,CA:FALSE` and `{NAME_OPTION}` \
             (`IP:` for an address)"
        ),
        (_, Some(webpki::Error::UnsupportedCertVersion)) => format!(
            "its certificate is of version 1, which names no host; make the request again with \
             `{NAME_OPTION}` (`IP:` for an address), and sign it with `-copy_extensions copy`"
        ),
        _ => format!("its certificate cannot be used: {error}; give the coordinator another"),
    }
}
