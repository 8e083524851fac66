//! `cancel` and `delete`.

use levelmill_proto::JobRequest;

use crate::{
    connection::ConnectArgs,
    console,
    exit::{Exit, Result},
};

#[derive(clap::Args)]
pub struct Args {
    /// The campaign's id, as `submit` and `status` print it
    id: String,
    #[command(flatten)]
    connection: ConnectArgs,
}

pub async fn cancel(Args { id, connection }: Args) -> Result {
    let job = || JobRequest { id: id.clone() };
    connection.client()?.ask(async |mut stub| stub.cancel(job()).await).await?;
    console::note(format_args!("cancelled {id}; submitting it again resumes it"));
    Ok(Exit::Done)
}

pub async fn delete(Args { id, connection }: Args) -> Result {
    let job = || JobRequest { id: id.clone() };
    connection.client()?.ask(async |mut stub| stub.delete(job()).await).await?;
    console::note(format_args!("deleted {id}"));
    Ok(Exit::Done)
}
