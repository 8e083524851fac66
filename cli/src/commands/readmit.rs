use levelmill_kit::text::printable;
use levelmill_proto::WorkerRequest;

use crate::{
    connection::ConnectArgs,
    console,
    exit::{Exit, Result},
};

#[derive(clap::Args)]
pub struct Args {
    /// The workers, as `status` names them
    #[arg(required = true, value_name = "NAME")]
    names: Vec<String>,
    #[command(flatten)]
    connection: ConnectArgs,
}

pub async fn run(Args { names, connection }: Args) -> Result {
    let client = connection.client()?;
    for name in names {
        let worker = || WorkerRequest { name: name.clone() };
        client.ask(async |mut stub| stub.readmit(worker()).await).await?;
        console::note(format_args!("{} may join again; start it anew", printable(&name)));
    }
    Ok(Exit::Done)
}
