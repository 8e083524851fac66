//! Redis as sites set it up: clusters, Sentinels, restricted users and client certificates.

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};

use crate::{
    SHORT_SPEC,
    support::{Sandbox, process::Ended, redis::Redis},
};

/// Every password here has `sesame` in it.
fn run(sandbox: &Sandbox, url: &str) -> Ended {
    let ended = sandbox.run(&format!("run spec.toml --out out --redis {url}"));
    assert!(!ended.stderr.contains("sesame"), "{}", ended.stderr);
    ended
}

fn add_restricted_user(redis: &Redis) {
    redis.query::<()>("ACL SETUSER mill on >open/sesame ~levelmill:* +@all -@dangerous");
}

#[test]
fn a_sharded_cluster_is_refused_by_name() {
    let (sandbox, nodes) = (Sandbox::with_spec(SHORT_SPEC), Redis::cluster(2));
    add_restricted_user(&nodes[0]);
    let restricted = format!("redis://mill:open%2Fsesame@127.0.0.1:{}/1", nodes[0].port);
    for url in [nodes[0].url(), nodes[1].url(), restricted] {
        run(&sandbox, &url).exits(4).says(&["Redis Cluster", "sharded", "single primary"]);
    }
    assert!(nodes.iter().all(|node| node.query::<u32>("DBSIZE") == 0));
}

#[test]
fn a_cluster_of_one_shard_will_do() {
    run(&Sandbox::with_spec(SHORT_SPEC), &Redis::cluster(1)[0].url()).exits(0);
}

#[test]
fn a_user_without_dangerous_commands_is_warned_and_served() {
    let (sandbox, redis) = (Sandbox::with_spec(SHORT_SPEC), Redis::start());
    add_restricted_user(&redis);
    let url = |password| format!("redis://mill:{password}@127.0.0.1:{}", redis.port);
    run(&sandbox, &url("open/sesame")).exits(2).says(&["percent-encode", "%2F"]);
    run(&sandbox, &url("shut-sesame")).exits(4).says(&["refused the login"]);
    run(&sandbox, &url("open%2Fsesame")).exits(0).says(&["not checked", "noeviction"]);
    redis.query::<()>("ACL SETUSER mill -@scripting");
    run(&sandbox, &url("open%2Fsesame")).exits(4).says(&["+@all -@dangerous"]);
}

#[test]
fn a_sentinel_url_that_is_wrong_is_put_right() {
    let (sandbox, redis) = (Sandbox::with_spec(SHORT_SPEC), Redis::start());
    let sentinel = Redis::sentinel_of(&redis, "");
    let (port, primary) = (sentinel.port, redis.port);
    for (url, advice) in [
        (format!("redis://127.0.0.1:{port}"), "is a Sentinel; to reach its primary, write redis+"),
        (format!("redis://:sesame@127.0.0.1:{port}/1"), "is a Sentinel"),
        (format!("redis+sentinel://127.0.0.1:{port}/other"), "watches no primary of that name"),
        (format!("redis+sentinel://127.0.0.1:{primary}/mill"), "is no Sentinel"),
    ] {
        run(&sandbox, &url).exits(4).says(&[advice]);
    }
}

#[test]
fn a_sentinel_may_have_no_password_the_primarys_or_its_own() {
    let sandbox = Sandbox::with_spec(SHORT_SPEC);
    let redis = Redis::start_with("--port {port} --requirepass open-sesame");
    let [open, same, own] =
        ["", "requirepass open-sesame", "requirepass own+sesame"].map(|login| {
            Redis::sentinel_of(&redis, &format!("sentinel auth-pass mill open-sesame\n{login}"))
        });
    let url = |at: &Redis| format!("redis+sentinel://:open-sesame@127.0.0.1:{}/mill/2", at.port);
    run(&sandbox, &url(&own)).exits(4).says(&["sentinel_password="]);
    for url in [url(&open), url(&same), url(&own) + "?sentinel_password=own+sesame"] {
        run(&sandbox, &url).exits(0);
    }
}

/// Writes `ca.pem`, and a certificate and a key from it for `server` and for `client`.
fn write_certificates(sandbox: &Sandbox) {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    sandbox.write("ca.pem", authority.pem());
    for name in ["server", "client"] {
        let key = KeyPair::generate().unwrap();
        let mut params = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap();
        params.distinguished_name.push(rcgen::DnType::CommonName, name);
        sandbox.write(&format!("{name}.pem"), params.signed_by(&key, &authority).unwrap().pem());
        sandbox.write(&format!("{name}.key"), key.serialize_pem());
    }
}

#[test]
fn a_client_certificate_is_shown_to_redis_and_to_its_sentinel() {
    let sandbox = Sandbox::with_spec(SHORT_SPEC);
    write_certificates(&sandbox);
    let files = [("cert", "server.pem"), ("key", "server.key"), ("ca-cert", "ca.pem")];
    let files =
        files.map(|(kind, file)| format!("--tls-{kind}-file {}", sandbox.path(file).display()));
    let tls = format!("--port 0 --tls-port {{port}} --tls-replication yes {}", files.join(" "));
    let redis = Redis::start_with(&tls);
    let sentinel = Redis::sentinel_with(&redis, "", &tls);

    let (direct, identity) =
        (format!("rediss://127.0.0.1:{}", redis.port), "ca=ca.pem&cert=client.pem&key=client.key");
    run(&sandbox, &direct).exits(4).says(&["over TLS", "ca=FILE"]);
    run(&sandbox, &format!("{direct}?ca=ca.pem")).exits(4).says(&["cert=FILE&key=FILE"]);
    run(&sandbox, &format!("{direct}?cert=client.pem&key=ca.pem"))
        .exits(2)
        .says(&["ca.pem", "no private key"]);
    run(&sandbox, &format!("{direct}?ca=ca.pem&cert=client.pem&key=server.key"))
        .exits(4)
        .says(&["must be the key of cert="]);
    run(&sandbox, &format!("{direct}?{identity}")).exits(0);
    run(&sandbox, &format!("rediss+sentinel://127.0.0.1:{}/mill?{identity}", sentinel.port))
        .exits(0);
}
