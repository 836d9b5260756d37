"""Which column holds what, in each cloud's export. Case and punctuation in a name do not matter."""

from dataclasses import dataclass, fields

from cacheledger.files.table import Column
from cacheledger.readers.clouds.skus import llm_pattern


@dataclass(frozen=True, kw_only=True)
class Columns:
    start: Column
    end: Column = ()  # a day after the start, if there is none
    billing_period: Column = ()
    # what was bought
    providers: tuple[str, ...] = ()  # together they name the cloud
    services: tuple[Column, ...]  # together they name the service
    skus: tuple[Column, ...]  # the first whose words are understood names the SKU
    line_type: Column = ()
    quantity: Column
    units: tuple[Column, ...]  # the last that has a cell counts
    # money
    amount: Column
    net_amount: Column = ()  # after discounts, where `amount` is before them
    list_amount: Column = ()
    credits: Column = ()  # beside the amount, and not in it
    currency: Column = ()
    # whose it is
    billing_account: Column = ()
    sub_account: Column = ()  # an AWS account, a Google project or an Azure subscription
    resource: Column = ()
    principal: Column = ()
    tags: tuple[str, ...] = ()  # of two tags with one name, the later column's counts
    # `chargeback --format focus` says these outright
    platform: Column = ()
    model: Column = ()
    team: Column = ()

    def all(self) -> list[Column]:
        values = [getattr(self, field.name) for field in fields(self)]
        return [column for value in values for column in ([value] if isinstance(value, str) else value)]


@dataclass(frozen=True, kw_only=True)
class Layout:
    cloud: str | None  # None where each line says
    columns: Columns
    needed: tuple[Column, ...]
    searched: tuple[Column, ...]  # every LLM line has the pattern in one of these
    pattern: str


_PRODUCT_CODE = "line_item_product_code"
_AWS_COLUMNS = Columns(  # the legacy `lineItem/UsageType` is `line_item_usage_type` too
    start="line_item_usage_start_date",
    end="line_item_usage_end_date",
    billing_period="bill_billing_period_start_date",
    services=(_PRODUCT_CODE, ("product.product_name", "product_name")),
    skus=("line_item_usage_type",),
    line_type="line_item_line_item_type",
    quantity="line_item_usage_amount",
    units=("pricing_unit",),
    amount="line_item_unblended_cost",
    net_amount="line_item_net_unblended_cost",
    list_amount="pricing_public_on_demand_cost",
    currency="line_item_currency_code",
    billing_account="bill_payer_account_id",
    sub_account="line_item_usage_account_id",
    resource="line_item_resource_id",
    principal="line_item_iam_principal",
    tags=("cost_category", "resource_tags", "tags"),
)
AWS = Layout(
    cloud="aws",
    columns=_AWS_COLUMNS,
    needed=(_AWS_COLUMNS.start, "line_item_usage_type", _AWS_COLUMNS.amount),
    # One short column is enough. A Marketplace product's code is opaque, unlike AmazonEC2 or AWSLambda.
    searched=(_PRODUCT_CODE,),
    pattern=r"Bedrock|Marketplace|^(?:$|[^A]|A[^mW])",
)

GOOGLE = Layout(
    cloud="google",
    columns=Columns(
        start="usage_start_time",
        end="usage_end_time",
        billing_period="invoice.month",
        services=("service.description",),
        skus=("sku.description",),
        line_type="cost_type",
        quantity="usage.amount",
        units=("usage.unit",),
        amount="cost",
        list_amount="cost_at_list",
        credits=("credits", "credits_amount", "credit_amount", "total_credits", "credits_total"),
        currency="currency",
        billing_account="billing_account_id",
        sub_account="project.id",
        tags=("project.labels", "tags", "labels"),
    ),
    needed=("usage_start_time", "service.description", "sku.description", "cost"),
    searched=("service.description", "sku.description"),
    pattern=llm_pattern("google"),
)

_AZURE_COLUMNS = Columns(
    start=("Date", "UsageDateTime", "UsageDate"),
    billing_period="BillingPeriodStartDate",
    services=("MeterCategory", ("ProductName", "Product"), "PublisherName", "MeterSubCategory"),
    skus=(("MeterName", "Meter"), ("ProductName", "Product")),
    line_type="ChargeType",
    quantity=("Quantity", "UsageQuantity", "ConsumedQuantity"),
    units=("UnitOfMeasure",),
    amount=("CostInBillingCurrency", "Cost", "PreTaxCost"),
    list_amount="PaygCostInBillingCurrency",
    currency=("BillingCurrency", "BillingCurrencyCode", "Currency"),
    sub_account=("SubscriptionId", "SubscriptionGuid"),
    resource=("ResourceId", "InstanceId"),
    tags=("Tags",),
)
AZURE = Layout(
    cloud="azure",
    columns=_AZURE_COLUMNS,
    needed=(_AZURE_COLUMNS.start, "MeterCategory", ("MeterName", "Meter"), _AZURE_COLUMNS.amount),
    searched=(*_AZURE_COLUMNS.services, ("MeterName", "Meter")),
    pattern=llm_pattern("azure"),
)

_FOCUS_SKUS = ("x_UsageType", "x_SkuMeterName", "SkuMeter", "ChargeDescription")
FOCUS = Layout(
    cloud=None,
    columns=Columns(
        start="ChargePeriodStart",
        end="ChargePeriodEnd",
        billing_period="BillingPeriodStart",
        providers=("ServiceProviderName", "ProviderName", "HostProviderName", "InvoiceIssuerName"),
        services=(
            *("x_ServiceCode", "x_SkuMeterCategory", "ServiceSubcategory", "PublisherName", "ServiceName"),
            "x_SkuMeterSubcategory",
        ),
        skus=_FOCUS_SKUS,
        line_type="ChargeCategory",
        quantity=("PricingQuantity", "ConsumedQuantity"),
        units=("ConsumedUnit", "PricingUnit", "x_PricingUnitDescription"),
        amount="BilledCost",
        list_amount="ListCost",
        currency="BillingCurrency",
        billing_account="BillingAccountId",
        sub_account="SubAccountId",
        resource="ResourceId",
        principal="x_IamPrincipal",
        tags=("x_ProjectLabels", "x_Labels", "Tags"),
        platform="x_Platform",
        model="x_Model",
        team="x_Team",
    ),
    needed=("ChargePeriodStart", "BilledCost", ("ServiceName", "ServiceCategory")),
    searched=("ServiceCategory", "ServiceName", "x_ServiceCode", "x_SkuMeterCategory", *_FOCUS_SKUS),
    pattern=llm_pattern() + "|machine learning",
)
