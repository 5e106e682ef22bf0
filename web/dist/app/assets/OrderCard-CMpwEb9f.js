import{$ as e,H as d,I as n,O as r,S,T as a,X as p,_,gn as c,tt as l,un as h}from"./Switches-BT9BFXAH.js";import{t}from"./TextInput-37d3VpWt.js";import{i,o,t as m,u}from"./bits-B-_Uck56.js";import{t as g}from"./Dialog-47XAb8VK.js";import{t as s}from"./index--IwsUg61.js";var v=h();d(`
  fragment DeskOrder on Order {
    id number status price createdAt paymentReference
    buyer { id nickname }
    voucher { id title shop { id name } }
    steps { status at reason by { id nickname } }
  }
`);var y=d(`
  mutation StartRefund($id: ID!) { result: requestRefund(id: $id) { order { ...DeskOrder } userErrors { ...Refusal } } }
`),b=d(`
  mutation MarkRefunded($id: ID!) { result: refundOrder(id: $id) { order { ...DeskOrder } userErrors { ...Refusal } } }
`),x=d(`
  mutation UndoRedemption($id: ID!, $reason: String!) {
    result: undoRedemption(id: $id, reason: $reason) { order { ...DeskOrder } userErrors { ...Refusal } }
  }
`),f={size:`xs`};function C({order:e}){let d=_(),{id:r,status:S}=e,p=a(e.price);if(S===`PAID`&&s(d,[`SUPPORT`,`FINANCE`])){let e=c(`The buyer's code stops working, and {{amount}} is returned to them.`,{amount:p});return v.jsx(g,{label:c(`Start a refund`),button:f,isDangerous:!0,warning:e,onSubmit:()=>n(y,{id:r})})}if(S===`REFUND_DUE`&&s(d,[`FINANCE`])){let e=c(`This moves no money. It records that {{amount}} has already gone back to the buyer.`,{amount:p});return v.jsx(g,{label:c(`Mark as refunded`),button:f,isDangerous:!0,warning:e,onSubmit:()=>n(b,{id:r})})}return S!==`REDEEMED`||!s(d,[`MANAGER`,`SUPPORT`],e.voucher.shop.id)?null:v.jsx(g,{label:c(`Undo the redemption`),button:f,warning:c(`The buyer gets a new code, and the shop's takings fall by {{amount}}.`,{amount:p}),onSubmit:({text:e})=>n(x,{id:r,reason:e(`reason`)}),children:v.jsx(t,{name:`reason`,label:c(`Reason`),required:!0,"data-autofocus":!0})})}function w({order:d}){let{voucher:n,buyer:a,steps:_}=d;return v.jsxs(p,{component:`article`,className:`card`,gap:4,children:[v.jsxs(i,{children:[v.jsxs(e,{fw:600,truncate:!0,children:[r(d.price),` · `,n.title]}),v.jsx(o,{status:d.status})]}),v.jsx(m,{parts:[a.nickname,S(d.createdAt),n.shop.name]}),v.jsxs(l,{justify:`space-between`,align:`start`,gap:`xs`,children:[v.jsxs(`details`,{children:[v.jsx(e,{component:`summary`,size:`sm`,py:4,style:{cursor:`pointer`},children:d.number}),v.jsxs(`dl`,{className:`facts`,children:[_.map(({status:e,at:d,by:n,reason:r})=>v.jsxs(`div`,{children:[v.jsx(`dt`,{children:c(u[e])}),v.jsx(`dd`,{children:[S(d),n?.nickname,r].filter(Boolean).join(` · `)})]},e+d)),d.paymentReference&&v.jsxs(`div`,{children:[v.jsx(`dt`,{children:c(`Payment`)}),v.jsx(`dd`,{children:d.paymentReference})]})]})]}),v.jsx(C,{order:d})]})]})}export{w as t};