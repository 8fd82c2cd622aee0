"""The template's policies as single grants. A resource goes by its logical id: `Bucket/plans/*`."""

import re
from fnmatch import fnmatchcase
from itertools import product
from typing import NamedTuple

from shotcaller_ops.template import read_definition, resources

TEMPLATE = read_definition()
FUNCTIONS = resources(TEMPLATE, "AWS::Serverless::Function")
_PARTITION = "arn:${AWS::Partition}:"
_HERE = ":${AWS::Region}:${AWS::AccountId}:"
# Where a reference would make a cycle, or there is none to make.
_SPELLED_OUT = {
    f"{_PARTITION}ssm{_HERE}parameter/shotcaller/${{AWS::StackName}}/url": "UrlParameter",
    f"{_PARTITION}states{_HERE}execution:${{Generation.Name}}:*": "Generation:*",
}


class Right(NamedTuple):
    """What a call needs, or, with wildcards, what a policy grants. `key` is an item's partition key."""

    function: str
    action: str
    resource: str
    key: str = "*"

    def covers(self, need):
        return all(map(fnmatchcase, need, self))

    def __str__(self):
        return " ".join(self).removesuffix(" *")


def grants(holders=FUNCTIONS):
    """Anything in a policy that this does not understand is an error."""
    found = []
    for name, holder in holders.items():
        for statement in (one for policy in holder["Policies"] for one in policy["Statement"]):
            assert statement["Effect"] == "Allow"
            assert set(statement) <= {"Effect", "Action", "Resource", "Condition"}
            places = map(_named, _listed(statement["Resource"]))
            found += map(Right._make, product([name], _listed(statement["Action"]), places, _keys(statement)))
    return found


def write_once_places():
    """Where the bucket's own policy denies a write without `If-None-Match`."""
    (statement,) = TEMPLATE["Resources"]["BucketPolicy"]["Properties"]["PolicyDocument"]["Statement"]
    assert (statement["Effect"], statement["Action"]) == ("Deny", "s3:PutObject")
    assert statement["Condition"] == {"Null": {"s3:if-none-match": "true"}}
    return [_named(one) for one in _listed(statement["Resource"])]


def _keys(statement):
    if "Condition" not in statement:
        return ["*"]
    keys = statement["Condition"]["ForAllValues:StringLike"]["dynamodb:LeadingKeys"]
    assert statement["Condition"] == {"ForAllValues:StringLike": {"dynamodb:LeadingKeys": keys}}
    return keys


def _named(resource):
    """A `Ref` gives an ARN for few kinds of resource, and a secret's ARN is its `Id`."""
    match resource:
        case {"Ref": "Generation" | "AWS::StackId" as name} | {"Fn::GetAtt": [name, "Arn"]}:
            return name
        case {"Fn::GetAtt": [name, "Id"]} if name in resources(TEMPLATE, "AWS::SecretsManager::Secret"):
            return name
        case {"Fn::Sub": text}:
            return _SPELLED_OUT.get(text) or re.sub(r"^\$\{(\w+)\.Arn\}", r"\1", text)
    raise AssertionError(f"not a resource of this stack: {resource}")


def _listed(value):
    return value if isinstance(value, list) else [value]
