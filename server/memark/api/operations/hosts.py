"""Operations for connecting agents."""

from memark.api.operation import Operation
from memark.connect import connect, doctor, status

OPERATIONS = (
    Operation("hosts.list", status.list_hosts),
    Operation("connect", connect.connect),
    Operation("disconnect", connect.disconnect),
    Operation("doctor", doctor.doctor, slow=True),
)
